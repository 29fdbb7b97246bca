// What fine-tune, meta-train and resume share.
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { MAX_ADAPTER_WIDTH } from '../protocol/adapters';
import { LapaError } from '../protocol/errors';
import { type Jobs, STOP_SIGNALS } from '../protocol/jobs';
import type { RuntimeOptions } from '../protocol/models';
import type { Verdict } from '../protocol/runs';
import type { FineTuneRequest, TrainingResult } from '../protocol/training';
import { previousVersions } from '../workspace/adapterHistory';
import { adaptersFolder } from '../workspace/adapters';
import { runHere } from './job';
import { choice, type ColumnOptions, integer, jsonOption, type JsonOption, pairsFile, rate } from './options';
import { note, oneLine, print, printJson, shellWord, shortPath, table } from './output';
import { Reporter } from './reporter';

type SharedRequest = Omit<FineTuneRequest, 'file' | 'epochs' | 'batchSize' | 'assess'>;

export interface TrainingOptions
  extends Omit<SharedRequest, 'valid' | 'learningRate'>, ColumnOptions, RuntimeOptions, JsonOption {
  valid?: string;
  validTargetFile?: string;
  lr?: number;
}

/** `npm start` and other wrappers pass on a Ctrl-C that the terminal has already delivered. */
const ECHO_MS = 1000;

export function addTrainingOptions(command: Command): Command {
  return command
    .requiredOption('--name <name>', "the new adapter's name")
    .option('--from <adapter>', 'the adapter to start from, or none; defaults to general on its backbone')
    .option('--backbone <model>', 'a BART or T5 model, by hub name or folder')
    .option('--valid <file>', 'validation pairs; defaults to a part of the training pairs')
    .option('--valid-target-file <file>', 'the targets, where --valid is one of two parallel text files')
    .option('--lr <rate>', 'the learning rate', rate)
    .option('--seed <n>', 'the same seed repeats a run', integer(0))
    .option('--out <file>', 'a .safetensors file to write, in place of one in .lapa/adapters')
    .addOption(choice('--data-type <type>', 'how the adapter is stored', ['float32', 'int8']))
    .addOption(jsonOption())
    .optionsGroup('A new adapter, with --from none:')
    .option('--width <n>', `the bottleneck's width, from 1 to ${MAX_ADAPTER_WIDTH}`, integer(1, MAX_ADAPTER_WIDTH))
    .option('--per-layer <1|2>', 'bottlenecks in each layer', integer(1, 2))
    .addOption(choice('--trains <part>', 'what is trained', ['adapter', 'backbone']))
    .option('--paper-encoding', "the paper's input: lower case, 20 words, no prompt and no markers");
}

export function trainingRequest(options: TrainingOptions): SharedRequest {
  const { name, from, backbone, valid, seed, lr, width, perLayer, trains, paperEncoding, dataType, out } = options;
  if (options.validTargetFile && !valid) throw new LapaError('usage', '--valid-target-file needs --valid.');
  return {
    name, from, backbone, seed, width, perLayer, trains, paperEncoding, dataType, out,
    learningRate: lr,
    valid: valid === undefined ? undefined : pairsFile(valid, { ...options, targetFile: options.validTargetFile }),
  };
}

/** Trains until done or interrupted. A stopped run is a failure to the shell, since there is no adapter yet. */
export async function train<Name extends 'fineTune' | 'metaTrain' | 'resume'>(
  name: Name,
  request: Jobs[Name]['request'],
  options: RuntimeOptions & JsonOption,
): Promise<void> {
  const reporter = new Reporter();
  const result: TrainingResult = await runHere(name, request, options, { reporter, signal: stopSignal(reporter) });
  const { run, adapter, verdict } = result;
  if (options.json) printJson(result);
  if (!adapter) throw new LapaError('cancelled', `Stopped at step ${run.step}. Continue with: lapa resume ${run.id}`);
  if (options.json) return;
  if (verdict) print(oneLine(verdict.summary), '', ...scoreTable(verdict), '');
  const path = shortPath(adapter.path);
  const reference = dirname(adapter.path) === adaptersFolder('.') ? adapter.name : path;
  print(`Saved ${path}.`, `Try it: lapa paraphrase --adapter ${shellWord(reference)} TEXT`);
  if (previousVersions(adapter.path).length > 0 && reference === adapter.name) {
    note(`The adapter that it replaced is kept. To go back: lapa adapters restore ${shellWord(reference)}`);
  }
}

export function stopSignal(reporter: Reporter): AbortSignal {
  const stop = new AbortController();
  let stoppedAt = 0;
  const onSignal = (signal: string): void => {
    if (stop.signal.aborted) {
      if (signal === 'SIGINT' && Date.now() - stoppedAt > ECHO_MS) process.exit(1);
      return;
    }
    stoppedAt = Date.now();
    reporter.say('Stopping and saving a checkpoint. Ctrl-C again quits at once.');
    stop.abort();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  return stop.signal;
}

function scoreTable({ adapter, parent, copy, heldOutPairs }: Verdict): string[] {
  const rows = [adapter, ...(parent ? [parent] : []), copy].map(({ name, ibleu, bleu4, selfBleu, copyRate, loss }) => [
    name, ibleu.toFixed(1), bleu4.toFixed(1), selfBleu.toFixed(1), `${copyRate.toFixed(0)}%`, loss?.toFixed(3) ?? '',
  ]);
  return table([[`Held out: ${heldOutPairs}`, 'iBLEU', 'BLEU-4', 'Self-BLEU', 'Copies', 'Loss'], ...rows]);
}
