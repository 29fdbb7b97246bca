import { LapaError } from '../protocol/errors';
import type { RunEvent } from '../protocol/runs';
import { adamwStep, schedule, zeroMoments, type Moments } from './adamw';
import { lengthOf, type Vector } from './layout';

/** In meta-training, `loss` is measured after adapting to a task and `lossBefore` before. */
export interface Losses {
  loss: number;
  lossBefore?: number;
}

/** A way to train. Its batches depend only on the step's number, so a resumed run needs no sampler state. */
export interface Method {
  totalSteps: number;
  validateEvery: number;
  /** Validations in a row with no improvement that end the run. */
  patience: number;
  learningRate: number;
  gradientAt(weights: Vector, step: number): Promise<Losses & { gradient: Vector; pairs: number }>;
  validate(weights: Vector): Promise<Losses>;
}

export interface Progress {
  step: number;
  /** The last step that was validated. */
  validated?: number;
  startLoss?: number;
  bestLoss?: number;
  /** Validations since the best one. */
  stale: number;
}

export interface TrainingState {
  progress: Progress;
  weights: Vector;
  best: Vector;
  moments: Moments;
}

export function initialState(weights: Vector): TrainingState {
  return { progress: { step: 0, stale: 0 }, weights, best: weights.slice(), moments: zeroMoments(weights.length) };
}

/** Advances `state` to the end of the run. Whenever this yields or throws, `state` is whole and can be resumed. */
export async function* train(method: Method, state: TrainingState): AsyncGenerator<RunEvent> {
  const { progress, weights, moments } = state;
  const speed = new Speedometer();
  for (;;) {
    const due = progress.step % method.validateEvery === 0 || progress.step === method.totalSteps;
    if (due && progress.validated !== progress.step) yield await validate(method, state);
    if (progress.step >= method.totalSteps || progress.stale >= method.patience) return;

    const step = progress.step + 1;
    const began = performance.now();
    const { gradient, pairs, ...losses } = await method.gradientAt(weights, step);
    refuseDivergence(Number.isFinite(lengthOf(gradient)) ? losses.loss : NaN, step, progress);
    adamwStep(weights, gradient, moments, step, method.learningRate * schedule(step, method.totalSteps));
    progress.step = step;
    yield { type: 'step', step, ...losses, ...speed.after(pairs, performance.now() - began, method.totalSteps - step) };
  }
}

async function validate(method: Method, { progress, weights, best }: TrainingState): Promise<RunEvent> {
  const { step } = progress;
  const losses = await method.validate(weights);
  refuseDivergence(losses.loss, step, progress);
  // The start is only the yardstick: a run always ends with weights that it trained.
  const improved = step > 0 && losses.loss < (progress.bestLoss ?? Infinity);
  if (step === 0) progress.startLoss = losses.loss;
  else progress.stale = improved ? 0 : progress.stale + 1;
  if (improved) {
    progress.bestLoss = losses.loss;
    best.set(weights);
  }
  progress.validated = step;
  return { type: 'validation', step, ...losses, best: improved };
}

/** Layer norms can keep a ruined model finite, so a loss far above the start's counts too. */
function refuseDivergence(loss: number, step: number, { startLoss = Infinity }: Progress): void {
  if (Number.isFinite(loss) && loss < 3 * startLoss + 10) return;
  const symptom = Number.isFinite(loss) ? `the loss rose to ${loss.toPrecision(3)}` : 'a value is no longer finite';
  throw new LapaError('diverged', `Training diverged at step ${step}: ${symptom}. Try a lower learning rate.`);
}

/** Averages over recent steps. */
class Speedometer {
  private recent: { pairs: number; seconds: number }[] = [];

  after(pairs: number, milliseconds: number, stepsLeft: number): { pairsPerSecond: number; secondsLeft: number } {
    this.recent = [...this.recent, { pairs, seconds: milliseconds / 1000 }].slice(-30);
    // The oldest step counts only while it is alone: at first, that is the one which also built the graph.
    const steps = this.recent.length > 1 ? this.recent.slice(1) : this.recent;
    const seconds = steps.reduce((total, step) => total + step.seconds, 0);
    return {
      pairsPerSecond: steps.reduce((total, step) => total + step.pairs, 0) / seconds,
      secondsLeft: (seconds / steps.length) * stepsLeft,
    };
  }
}
