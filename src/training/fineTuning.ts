import type { Example } from '../models/encoding';
import { Random } from '../pairs/random';
import type { Pair } from '../protocol/pairs';
import type { Method } from './loop';
import type { Objective } from './objective';

export interface FineTuneSettings {
  epochs: number;
  batchSize: number;
  learningRate: number;
  seed: number;
}

/** Batches are sorted by length within pools of this many, so that they stay random. */
const POOL_BATCHES = 20;
const PATIENCE = 4;

/** Few pairs get small batches and many passes; many pairs get one pass. */
export function defaultSchedule(pairs: number): Pick<FineTuneSettings, 'epochs' | 'batchSize'> {
  return {
    epochs: Math.max(1, Math.min(10, Math.round(80 / Math.sqrt(pairs)))),
    batchSize: pairs <= 64 ? 4 : pairs <= 512 ? 8 : 16,
  };
}

/** How many records to hold out when the user gives no validation file. */
export function validationSize(records: number): number {
  return Math.max(1, Math.min(200, Math.round(records / 8)));
}

/** One pass over the pairs, in batches of similar length. */
export function batchesOf(pairs: readonly Pair[], batchSize: number, random: Random): Pair[][] {
  const charactersOf = ({ source, target }: Pair): number => source.length + target.length;
  // Sorting a small set would give the same few batches in every pass.
  const poolSize = batchSize * Math.max(1, Math.min(POOL_BATCHES, Math.floor(pairs.length / batchSize / 4)));
  const pools = chunks(random.shuffled(pairs), poolSize);
  return random.shuffled(
    pools.flatMap((pool) =>
      chunks(
        pool.sort((a, b) => charactersOf(a) - charactersOf(b)),
        batchSize,
      ),
    ),
  );
}

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Plain training. Pairs are encoded a batch at a time, so a large file starts at once and costs no more memory. */
export function fineTuning(
  objective: Objective,
  encode: (pair: Pair) => Example,
  data: { train: Pair[]; valid: Pair[] },
  { epochs, batchSize, learningRate, seed }: FineTuneSettings,
): Method {
  const stepsPerEpoch = Math.ceil(data.train.length / batchSize);
  const totalSteps = epochs * stepsPerEpoch;
  const valid = data.valid.map(encode);
  let current = { epoch: -1, batches: [] as Pair[][] };
  return {
    totalSteps,
    // Each pass, and more often in a long one, but never so often that validating takes longer than training.
    validateEvery: Math.min(
      stepsPerEpoch,
      Math.max(Math.ceil((4 * valid.length) / batchSize), Math.ceil(totalSteps / 12)),
    ),
    patience: PATIENCE,
    learningRate,
    async gradientAt(weights, step) {
      const epoch = Math.floor((step - 1) / stepsPerEpoch);
      if (epoch !== current.epoch)
        current = { epoch, batches: batchesOf(data.train, batchSize, new Random(seed, epoch)) };
      const batch = current.batches[(step - 1) % stepsPerEpoch];
      return { ...(await objective.gradient(weights, batch.map(encode))), pairs: batch.length };
    },
    validate: async (weights) => ({ loss: await objective.loss(weights, valid) }),
  };
}
