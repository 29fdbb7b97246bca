import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LapaError } from '../../protocol/errors';
import { type Row, sampleOf, type Table } from '../table';
import { shareOf } from '../text';
import { type Lines, readLines, topLines } from './lines';

const NAMES = ['source', 'target'];

/** Words that tell the two files of a parallel corpus apart. */
const SIBLINGS = [
  ['src', 'tgt'], ['src', 'trg'], ['src', 'dst'], ['source', 'target'], ['sources', 'targets'], ['before', 'after'],
  ['original', 'rewrite'], ['original', 'modern'], ['original', 'simplified'], ['complex', 'simple'],
];

/** The source file and the target file, where `path` is one of two such as `train.src` and `train.tgt`. */
export function findParallelFiles(path: string): [string, string] | undefined {
  const renamed = (from: string, to: string): string =>
    join(dirname(path), basename(path).replace(new RegExp(`(?<![a-z])${from}(?![a-z])`), to));
  for (const [source, target] of SIBLINGS) {
    const files: [string, string] = [renamed(target, source), renamed(source, target)];
    if (files[0] !== files[1] && files.every((file) => existsSync(file))) return files;
  }
  return undefined;
}

/** Two files whose lines correspond. */
export async function parallelTable(sourcePath: string, targetPath: string): Promise<Table> {
  const sources = await readLines(sourcePath);
  const targets = await readLines(targetPath);
  const [sourceCount, targetCount] = [sources, targets].map((lines) => {
    let count = lines.length;
    while (count > 0 && !lines.at(count - 1)!.trim()) count--;
    return count;
  });
  // A blank last line is an empty side where the files are as long as each other, and otherwise padding.
  if (sourceCount !== targetCount && sources.length !== targets.length) {
    const counts = `${basename(sourcePath)} has ${sourceCount} lines and ${basename(targetPath)} has ${targetCount}`;
    throw new LapaError('bad-file', `${counts}. Parallel files must match line for line.`);
  }
  function* rows(): Generator<Row> {
    for (let index = 0; index < sources.length; index++) {
      yield { line: index + 1, cells: [sources.at(index)!, targets.at(index) ?? ''] };
    }
  }
  return { names: NAMES, rows };
}

/** A source and its target on two lines, and a rule such as `*****` or a blank line between pairs. */
export function blocksTable(lines: Lines): Table | undefined {
  const top = topLines(lines);
  if (shareOf(top.filter((line) => line.trim()), (line) => line.includes('\t')) >= 0.5) return undefined;
  const isRule = (line: string): boolean => /^\s*[*=_#-]{3,}\s*$/.test(line);
  const endsBlock = top.some(isRule) ? isRule : (line: string): boolean => !line.trim();
  const sample = [...blocks(top, endsBlock)];
  if (sample.length < 2 || sampleOf(sample).length / sample.length <= 0.5) return undefined;
  return { names: NAMES, rows: () => blocks(lines, endsBlock) };
}

function* blocks(lines: Lines, endsBlock: (line: string) => boolean): Generator<Row> {
  let block: Row | undefined;
  for (let index = 0; index <= lines.length; index++) {
    const text = lines.at(index);
    if (text === undefined || endsBlock(text)) {
      if (block) yield block.cells.length === 2 ? block : { ...block, problem: 'not two lines' };
      block = undefined;
    } else if (text.trim()) {
      (block ??= { line: index + 1, cells: [] }).cells.push(text);
    }
  }
}
