import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { toPairs } from '../../pairs/read';
import { splitRecords } from '../../pairs/split';
import type { JobContext } from '../../protocol/jobs';
import type { TrainingRequest } from '../../protocol/training';
import { defaultSchedule, validationSize } from '../../training/fineTuning';
import { fingerprint } from '../../weights/localModel';
import { findAdapter } from '../../workspace/adapters';
import type { Corpora, Sample } from './corpora';
import type { Arm, Spec, Stage } from './spec';
import { keyOf } from './store';

/** One arm with one size and seed: a row of the results. */
export interface Cell {
  name: string;
  arm: string;
  size?: number;
  seed: number;
}

/** Weights to train from or to test. */
export interface Origin {
  key: string;
  request: Pick<TrainingRequest, 'from' | 'backbone' | 'width' | 'perLayer' | 'trains' | 'paperEncoding'>;
}

export interface Step {
  name: string;
  seed: number;
  stage: Stage;
  train: Sample;
  valid?: Sample;
}

export interface Plan extends Cell {
  start: Origin;
  steps: Step[];
  test: Sample;
}

export function cellsOf(spec: Spec): Cell[] {
  return Object.entries(spec.arms).flatMap(([arm, { sizes = [undefined], seeds = spec.seeds }]) =>
    sizes.flatMap((size) =>
      seeds.map((seed) => {
        const name = [arm, ...(size === undefined ? [] : [`size${size}`]), `seed${seed}`].join('.');
        return { name, arm, size, seed };
      }),
    ),
  );
}

export async function planOf(cell: Cell, spec: Spec, corpora: Corpora, context: JobContext): Promise<Plan> {
  const { size, seed } = cell;
  const arm = spec.arms[cell.arm];
  const steps: Step[] = [];
  for (const [index, name] of arm.stages.entries()) {
    const stage = spec.stages[name];
    const pairs = (index === arm.stages.length - 1 ? size : undefined) ?? stage.pairs;
    if (pairs === 0) continue;
    const train = await corpora.pairs(stage.corpus, 'train', pairs, stage.shuffle ? seed : undefined);
    const valid = stage.valid && (await corpora.pairs(stage.valid.corpus ?? stage.corpus, 'valid', stage.valid.pairs));
    steps.push(scheduled({ name, seed, stage, train, valid }));
  }
  return { ...cell, start: await startOf(arm, spec, context), steps, test: await corpora.testRecords(arm.test) };
}

/** Defaults are filled in here, so that they count in a trial's key. */
function scheduled(step: Step): Step {
  const { stage } = step;
  if (stage.method !== 'fine-tune') return step;
  const { epochs, batchSize } = defaultSchedule(trainedPairs(step));
  return { ...step, stage: { ...stage, epochs: stage.epochs ?? epochs, batchSize: stage.batchSize ?? batchSize } };
}

/** Those that fine-tuning does not hold out. */
function trainedPairs({ train: { records, pairs }, valid, seed }: Step): number {
  return valid ? pairs : toPairs(splitRecords(records, validationSize(records.length), seed).train).length;
}

export function pairsSeen(step: Step): number {
  const { stage } = step;
  if (stage.method === 'fine-tune') return stage.epochs! * trainedPairs(step);
  const { steps, tasks, shots, order, innerSteps, innerBatchSize = shots } = stage;
  // Second order goes back over the batch of each inner step.
  return steps * tasks * (order * innerSteps * Math.min(innerBatchSize, shots) + shots);
}

async function startOf({ start, trains }: Arm, spec: Spec, context: JobContext): Promise<Origin> {
  const precision = context.runtime.precision ?? 'auto';
  if (start !== 'none') {
    const { path } = findAdapter(context, start);
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    return { key: keyOf([hash.digest('hex'), precision]), request: { from: path } };
  }
  const { backbone, width, perLayer, paperEncoding = false } = spec;
  const shape = trains === 'backbone' ? { trains } : { width, perLayer };
  const folder = resolve(context.workspace, backbone);
  const model = existsSync(join(folder, 'config.json')) ? fingerprint(folder) : backbone;
  return {
    key: keyOf([model, shape, paperEncoding, precision]),
    request: { from: 'none', backbone, ...shape, paperEncoding },
  };
}
