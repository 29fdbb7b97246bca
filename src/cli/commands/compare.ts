import type { Command } from 'commander';
import { differences } from '../../metrics/differences';
import type { CompareRequest, CompareResult } from '../../protocol/comparison';
import { plural, signed } from '../../protocol/format';
import type { RuntimeOptions } from '../../protocol/models';
import { runHere } from '../job';
import {
  addColumnOptions, addRuntimeOptions, type ColumnOptions, integer, jsonOption, type JsonOption, pairsFile,
  strengthOption,
} from '../options';
import { note, oneLine, print, printJson, table } from '../output';

interface Options extends Omit<CompareRequest, 'adapters' | 'file'>, ColumnOptions, RuntimeOptions, JsonOption {
  on: string;
}

export function addCompare(program: Command): void {
  const command = program
    .command('compare')
    .description('score adapters on a file of pairs, beside the baseline that copies its input')
    .argument('<adapter...>', 'names or paths')
    .requiredOption('--on <file>', 'the pairs to score on')
    .option('--raw', 'score the top beam, as papers do, in place of what a user would be offered')
    .addOption(strengthOption())
    .option('--limit <n>', 'use only the first records', integer(1))
    .addOption(jsonOption());
  addRuntimeOptions(addColumnOptions(command)).action(compare);
}

async function compare(adapters: string[], options: Options): Promise<void> {
  const { on, raw, strength, limit } = options;
  const result = await runHere('compare', { adapters, file: pairsFile(on, options), raw, strength, limit }, options);
  note(...result.warnings.map((warning) => `warning: ${oneLine(warning)}`));
  if (options.json) return printJson(result);
  const scored = result.raw ? 'the top beam' : 'what a user would be offered';
  const sample = `${plural(result.sources.length, 'sentence')}, scoring ${scored}. ${result.signature}`;
  print(...scoreTable(result), '', ...gains(result), sample);
}

function scoreTable({ systems, raw }: CompareResult): string[] {
  const header = ['Adapter', 'iBLEU', 'BLEU-2', 'BLEU-4', 'Self-BLEU', 'ROUGE-1', 'ROUGE-2', 'Copies'];
  const rows = systems.map(({ name, ibleu, bleu2, bleu4, selfBleu, rouge1, rouge2, copyRate, ...system }) => [
    name,
    ...[ibleu, bleu2, bleu4, selfBleu, rouge1, rouge2].map((score) => score.toFixed(1)),
    percent(copyRate),
    ...(raw ? [] : [percent(system.meaningKept)]),
    system.millisecondsPerSentence.toFixed(0),
  ]);
  return table([[...header, ...(raw ? [] : ['Meaning kept']), 'ms each'], ...rows]);
}

/** Each system against those below it in the table. */
function gains({ systems }: CompareResult): string[] {
  const names = systems.map(({ name }) => name);
  return differences(systems, names).map(({ pair, gain, interval: [low, high], clear }) => {
    const interval = `95% interval ${signed(low)} to ${signed(high)}${clear ? '' : ', so not clear'}`;
    return oneLine(`${pair}: ${signed(gain)} iBLEU (${interval})`);
  });
}

function percent(score: number | undefined): string {
  return score === undefined ? '' : `${score.toFixed(0)}%`;
}
