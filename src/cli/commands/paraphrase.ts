import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import { languageOfFile } from '../../prose/languages';
import { LapaError } from '../../protocol/errors';
import type { RuntimeOptions } from '../../protocol/models';
import type { ParaphraseRequest, ParaphraseResult, TextRange } from '../../protocol/rewriting';
import { diskError, formatBytes } from '../../disk/files';
import { runHere } from '../job';
import { addRuntimeOptions, integer, jsonOption, type JsonOption, repeated, strengthOption } from '../options';
import { note, oneLine, print, printJson } from '../output';

interface Options
  extends Omit<ParaphraseRequest, 'text' | 'selection'>, Partial<TextRange>, RuntimeOptions, JsonOption {
  file?: string;
}

/** Far above any document. It keeps a wrong file or an endless pipe from filling the memory. */
const MAX_INPUT_BYTES = 20e6;
const FLAG = /^--?[a-z][\w-]*(=|$)/i;
const QUOTED_LENGTH = 40;

export function addParaphrase(program: Command): void {
  const command = program
    .command('paraphrase')
    .description("rewrite a text, a file or standard input, and print it with each sentence's best suggestion")
    .argument('[text...]')
    .option('--file <file>', 'read the text from a file, which is left unchanged')
    .option('--language <id>', "a VS Code language id; defaults from the file's extension, else markdown")
    .option('--adapter <adapter>', 'a name or a path; defaults to general')
    .addOption(strengthOption())
    .option('--count <n>', 'the most suggestions for one sentence, shown with --json; defaults to 3', integer(1))
    .option('--keep <term>', 'a term that must stay as it is; repeat for more', repeated)
    .option('--start <offset>', 'rewrite only from this UTF-16 offset', integer(0))
    .option('--end <offset>', 'rewrite only up to this offset', integer(0))
    .addOption(jsonOption())
    // A text may begin with a dash, as a list item or front matter does.
    .allowUnknownOption();
  addRuntimeOptions(command).action(paraphrase);
}

async function paraphrase(words: string[], options: Options): Promise<void> {
  const { file, adapter, strength, keep } = options;
  // Plain output shows only the best suggestion, which is found first.
  const count = options.count ?? (options.json ? undefined : 1);
  const text = await inputText(words, file);
  const language = options.language ?? (file === undefined ? undefined : languageOfFile(file));
  const request = { text, language, adapter, strength, count, keep, selection: selection(text, options) };
  const result = await runHere('paraphrase', request, options);
  if (options.json) return printJson(result);
  note(...remarks(result));
  // What was read from a file or a pipe keeps its exact ending.
  if (words.length > 0) print(result.text);
  else process.stdout.write(result.text);
}

async function inputText(words: string[], file: string | undefined): Promise<string> {
  const flag = words.find((word) => FLAG.test(word));
  if (flag) throw new LapaError('usage', `unknown option '${flag}'`);
  if (words.length > 0 && file !== undefined) throw new LapaError('usage', 'Give a text or --file, not both.');
  if (words.length > 0) return words.join(' ');
  if (file !== undefined) return readText(createReadStream(file), file);
  if (process.stdin.isTTY) throw new LapaError('usage', 'Give a text, or --file, or pipe the text in.');
  return readText(process.stdin, 'The input');
}

async function readText(stream: AsyncIterable<Buffer>, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) {
        throw new LapaError('limit', `${name} is over the limit of ${formatBytes(MAX_INPUT_BYTES)}.`);
      }
      chunks.push(chunk);
    }
  } catch (error) {
    throw diskError(error, 'read', name);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new LapaError('bad-file', `${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function selection(text: string, options: Partial<TextRange>): TextRange | undefined {
  if (options.start === undefined && options.end === undefined) return undefined;
  const { start = 0, end = text.length } = options;
  if (start <= end && end <= text.length) return { start, end };
  throw new LapaError('usage', `--start and --end must be in order and between 0 and ${text.length}.`);
}

function remarks({ notice, sentences }: ParaphraseResult): string[] {
  if (notice) return [notice];
  return sentences.filter(({ skipped }) => skipped).map(({ source, skipped }) => {
    const characters = [...oneLine(source)];
    const opening = characters.slice(0, QUOTED_LENGTH).join('') + (characters.length > QUOTED_LENGTH ? '…' : '');
    return `Unchanged: "${opening}" ${skipped}`;
  });
}
