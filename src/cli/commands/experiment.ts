import type { Command } from 'commander';
import { isCancellation, LapaError } from '../../protocol/errors';
import { SCALES, type ExperimentRequest, type StageSummary } from '../../protocol/experiments';
import { plural } from '../../protocol/format';
import type { RuntimeOptions } from '../../protocol/models';
import { runHere } from '../job';
import { addRuntimeOptions, choice, integer, jsonOption, type JsonOption, repeated } from '../options';
import { note, print, printJson, shortPath, table } from '../output';
import { Reporter } from '../reporter';
import { stopSignal } from '../training';

interface Options extends Omit<ExperimentRequest, 'spec' | 'arms'>, RuntimeOptions, JsonOption {
  arm?: string[];
}

export function addExperiment(program: Command): void {
  const command = program
    .command('experiment')
    .description('train and score the arms of a spec, continuing from whatever has finished')
    .argument('<spec>', 'a JSON file, or the name of a shipped spec')
    .option('--data <folder>', 'the folder that holds the corpora; defaults to the current one')
    .addOption(choice('--scale <scale>', "paper switches to bart-large and the paper's sizes", SCALES))
    .option('--arm <name>', 'run only this arm; repeat the flag for more', repeated)
    .option('--seed <n>', "run only this one of the spec's seeds", integer(0))
    .option('--dry-run', 'list the stages and the pairs that they see, and train nothing')
    .option('--out <folder>', 'where to write the report, in place of .lapa/experiments')
    .addOption(jsonOption());
  addRuntimeOptions(command).action(experiment);
}

async function experiment(spec: string, options: Options): Promise<void> {
  const { data, scale, arm: arms, seed, dryRun, out } = options;
  const reporter = new Reporter();
  const running = runHere('experiment', { spec, data, scale, arms, seed, dryRun, out }, options, {
    reporter,
    signal: stopSignal(reporter),
  });
  const result = await running.catch((error: unknown) => {
    if (!isCancellation(error)) throw error;
    throw new LapaError('cancelled', `${error.message} The same command continues the experiment.`);
  });
  const { stages, report, failures } = result;
  if (options.json) printJson(result);
  else print(...(report ? [report.markdown.trimEnd()] : stageTable(stages)));
  if (report) note(`The table, the plot and the outputs are in ${shortPath(report.folder)}.`);
  if (failures.length > 0) throw new LapaError('diverged', failures.join(' '));
}

function stageTable(stages: StageSummary[]): string[] {
  const rows = stages.map(({ name, arms, seed, pairs, pairsSeen, trials, finished }) => [
    name,
    String(seed),
    ...[pairs, pairsSeen, trials, finished].map((number) => number.toLocaleString('en')),
    arms.join(', '),
  ]);
  const left = stages.reduce((sum, { pairsSeen, trials, finished }) => sum + pairsSeen * (trials - finished), 0);
  return [
    ...table([['Stage', 'Seed', 'Pairs', 'Pairs seen', 'Trials', 'Finished', 'Arms'], ...rows]),
    '',
    `The unfinished trials see up to ${plural(left, 'pair')} in all.`,
  ];
}
