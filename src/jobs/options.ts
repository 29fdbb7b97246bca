import { LapaError } from '../protocol/errors';
import { type FineTuneRequest, type MetaTrainRequest, TRAINING_LIMITS } from '../protocol/training';

type Count = keyof typeof TRAINING_LIMITS;

const COUNT_NAMES: Record<Count, string> = {
  width: 'The width',
  perLayer: 'Adapters for each layer',
  epochs: 'Epochs',
  batchSize: 'The batch size',
  order: 'The order',
  tasks: 'Tasks',
  shots: 'Shots',
  innerSteps: 'Inner steps',
  innerBatchSize: 'The inner batch size',
  steps: 'Steps',
};

/** Checks the numbers that were given, before any work is done. Some defaults are known only later. */
export function checkTrainingNumbers(request: Partial<FineTuneRequest & MetaTrainRequest>): void {
  for (const key of Object.keys(COUNT_NAMES) as Count[]) {
    requireWhole(COUNT_NAMES[key], request[key] ?? 1, 1, TRAINING_LIMITS[key]);
  }
  requirePositive('The learning rate', request.learningRate ?? 1);
  requirePositive('The inner learning rate', request.innerLearningRate ?? 1);
}

export function requireWhole(what: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new LapaError('usage', `${what} must be a whole number from ${least} to ${most}, not ${value}.`);
}

function requirePositive(what: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  throw new LapaError('usage', `${what} must be a number above 0, not ${value}.`);
}

export function requireSeed(seed = 1): number {
  return requireWhole('The seed', seed, 0, Number.MAX_SAFE_INTEGER);
}
