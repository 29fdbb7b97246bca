import { once } from 'node:events';
import type { Command } from 'commander';
import { toJsonLines } from '../../pairs/jsonLines';
import type { JobEvent } from '../../protocol/jobs';
import type { Pair } from '../../protocol/pairs';
import { runHere } from '../job';
import { addColumnOptions, type ColumnOptions, jsonOption, type JsonOption, pairsFile } from '../options';
import { print, printJson } from '../output';
import { describePairs, Reporter } from '../reporter';

interface Options extends ColumnOptions, JsonOption {
  jsonl?: boolean;
}

const PAIRS_PER_WRITE = 1000;

/** Where the report is the result, stderr need not repeat it. */
class ReporterWithoutPairs extends Reporter {
  override show(event: JobEvent): void {
    if (event.type !== 'pairs') super.show(event);
  }
}

export function addPairs(program: Command): void {
  const command = program
    .command('pairs')
    .description('show how a file of pairs is read, and which rows are left out')
    .argument('<file>')
    .option('--jsonl', 'print the pairs as training would read them, one a line')
    .addOption(jsonOption().conflicts('jsonl'));
  addColumnOptions(command).action(inspect);
}

async function inspect(path: string, options: Options): Promise<void> {
  const reporter = options.jsonl ? new Reporter() : new ReporterWithoutPairs();
  const request = { file: pairsFile(path, options), list: options.jsonl };
  const { report, pairs } = await runHere('pairs', request, {}, { reporter });
  if (pairs) await printPairs(pairs);
  else if (options.json) printJson(report);
  else print(...describePairs(report));
}

async function printPairs(pairs: Pair[]): Promise<void> {
  for (let start = 0; start < pairs.length; start += PAIRS_PER_WRITE) {
    process.stdout.write(toJsonLines(pairs.slice(start, start + PAIRS_PER_WRITE)));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
}
