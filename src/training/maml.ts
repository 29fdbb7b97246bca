// Algorithm 1 of "Learning to Adapt to Low-Resource Paraphrase Generation" (Li et al., 2022).
import type { Example } from '../models/encoding';
import { Random } from '../pairs/random';
import type { Pair } from '../protocol/pairs';
import { adamwStep, zeroMoments } from './adamw';
import { addScaled, type Vector } from './layout';
import type { Method } from './loop';
import type { LossAndGradient, Objective } from './objective';
import { drawTask, type Family, type Task } from './tasks';

export interface InnerLoop {
  order: 1 | 2;
  innerSteps: number;
  /** Inner steps take this many support pairs each, in turn, as fine-tuning does. By default each takes them all. */
  innerBatchSize?: number;
  innerLearningRate: number;
  innerOptimizer: 'sgd' | 'adamw';
}

export interface MetaSettings extends InnerLoop {
  tasks: number;
  shots: number;
  steps: number;
  learningRate: number;
  seed: number;
}

const VALIDATION_TASKS = 8;
const PATIENCE = 3;

interface InnerStep {
  /** Before the step. */
  weights: Vector;
  batch: Example[];
  loss: number;
}

/** Lines 6 and 7: the weights after the inner steps on the support set, and the way there. */
export async function adapt(
  objective: Objective,
  start: Vector,
  support: Example[],
  inner: InnerLoop,
): Promise<{ adapted: Vector; path: InnerStep[] }> {
  const path: InnerStep[] = [];
  const moments = inner.innerOptimizer === 'adamw' ? zeroMoments(start.length) : undefined;
  const size = Math.min(support.length, inner.innerBatchSize ?? Infinity);
  let weights = start;
  for (let step = 1; step <= inner.innerSteps; step++) {
    const batch = Array.from({ length: size }, (_, index) => support[((step - 1) * size + index) % support.length]);
    const { loss, gradient } = await objective.gradient(weights, batch);
    path.push({ weights, batch, loss });
    weights = weights.slice();
    if (moments) adamwStep(weights, gradient, moments, step, inner.innerLearningRate);
    else addScaled(weights, gradient, -inner.innerLearningRate);
  }
  return { adapted: weights, path };
}

/**
 * The query loss after adapting, and its gradient at `start`.
 *
 * An inner step `w - α ∇L(w)` has the Jacobian `I - α H(w)`. Second order carries the query gradient back through one
 * step at a time, so memory does not grow with their number. First order takes each Jacobian to be `I`.
 */
export async function metaGradient(
  objective: Objective,
  start: Vector,
  { support, query }: Task<Example>,
  inner: InnerLoop,
): Promise<LossAndGradient & { lossBefore: number }> {
  const { adapted, path } = await adapt(objective, start, support, inner);
  const { loss, gradient } = await objective.gradient(adapted, query);
  if (inner.order === 2) {
    for (const { weights, batch } of path.toReversed()) {
      addScaled(gradient, await objective.hessianTimes(weights, batch, gradient), -inner.innerLearningRate);
    }
  }
  // The first support batch is as unseen as the query set, and its loss is already known.
  return { loss, gradient, lossBefore: path[0].loss };
}

/** Lines 3 to 10. The shared training loop applies the update of line 9. */
export function metaTraining(
  objective: Objective,
  encode: (pair: Pair) => Example,
  families: { train: Family[]; valid: Family[] },
  settings: MetaSettings,
): Method {
  const { tasks, shots, steps, seed } = settings;
  const taskFrom = (family: Family, random: Random): Task<Example> => {
    const { support, query } = drawTask(family, shots, shots, random);
    return { support: support.map(encode), query: query.map(encode) };
  };
  const validRandom = new Random(seed, 0);
  const validFamilies = validRandom.shuffled(families.valid);
  const heldOut = Array.from({ length: VALIDATION_TASKS }, (_, i) =>
    taskFrom(validFamilies[i % validFamilies.length], validRandom),
  );

  return {
    totalSteps: steps,
    validateEvery: Math.max(Math.ceil((4 * VALIDATION_TASKS) / tasks), Math.ceil(steps / 6)),
    patience: PATIENCE,
    learningRate: settings.learningRate,

    async gradientAt(weights, step) {
      const random = new Random(seed, step);
      const result = { loss: 0, lossBefore: 0, gradient: new Float32Array(weights.length), pairs: 0 };
      for (let drawn = 0; drawn < tasks; drawn++) {
        const task = taskFrom(random.pick(families.train), random);
        const { loss, lossBefore, gradient } = await metaGradient(objective, weights, task, settings);
        addScaled(result.gradient, gradient, 1 / tasks);
        result.loss += loss / tasks;
        result.lossBefore += lossBefore / tasks;
        result.pairs += task.support.length + task.query.length;
      }
      return result;
    },

    async validate(weights) {
      const result = { loss: 0, lossBefore: 0 };
      for (const { support, query } of heldOut) {
        const { adapted } = await adapt(objective, weights, support, settings);
        result.loss += (await objective.loss(adapted, query)) / heldOut.length;
        result.lossBefore += (await objective.loss(weights, query)) / heldOut.length;
      }
      return result;
    },
  };
}
