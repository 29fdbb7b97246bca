import type { Command } from 'commander';
import { leftOut, plural } from '../../protocol/format';
import { runHere } from '../job';
import { jsonOption, type JsonOption } from '../options';
import { print, printJson, shellWord, shortPath } from '../output';

export function addCollect(program: Command): void {
  program
    .command('collect')
    .description("make pairs of the sentences that were reworded in this repository's git history")
    .argument('[path...]', 'files or folders; defaults to the whole repository')
    .requiredOption('--out <file>', 'the .jsonl file to add the pairs to')
    .addOption(jsonOption())
    .action(collect);
}

async function collect(paths: string[], options: JsonOption & { out: string }): Promise<void> {
  const result = await runHere('collect', { paths, out: options.out });
  if (options.json) return printJson(result);
  const out = shortPath(result.out);
  print(`Added ${plural(result.pairs, 'pair')} from ${plural(result.commits, 'commit')} to ${out}.`);
  if (leftOut(result.dropped)) print(leftOut(result.dropped));
  if (result.pairs > 0) print(`Review them, then train: lapa fine-tune ${shellWord(out)} --name NAME`);
}
