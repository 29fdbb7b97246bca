import { lengthOf, type Vector } from './layout';

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];
const WEIGHT_DECAY = 0.01;
const MAX_GRADIENT_LENGTH = 1;

export interface Moments {
  first: Vector;
  second: Vector;
}

export function zeroMoments(size: number): Moments {
  return { first: new Float32Array(size), second: new Float32Array(size) };
}

/** One AdamW step on the clipped gradient, in place. `step` counts from 1. */
export function adamwStep(
  weights: Vector,
  gradient: Vector,
  { first, second }: Moments,
  step: number,
  rate: number,
): void {
  const clip = Math.min(1, MAX_GRADIENT_LENGTH / lengthOf(gradient));
  const stepSize = rate / (1 - BETA1 ** step);
  const secondCorrection = 1 / (1 - BETA2 ** step);
  const decay = 1 - rate * WEIGHT_DECAY;
  for (let i = 0; i < weights.length; i++) {
    const g = clip * gradient[i];
    const mean = (first[i] = BETA1 * first[i] + (1 - BETA1) * g);
    const square = (second[i] = BETA2 * second[i] + (1 - BETA2) * g * g);
    weights[i] = decay * weights[i] - (stepSize * mean) / (Math.sqrt(square * secondCorrection) + EPSILON);
  }
}

/** The share of the learning rate at a step, from 1: a linear warm-up, then a linear decay to a tenth. */
export function schedule(step: number, totalSteps: number): number {
  const warmUp = Math.min(50, Math.ceil(totalSteps / 10));
  return step <= warmUp ? step / warmUp : 1 - (0.9 * (step - warmUp)) / (totalSteps - warmUp);
}
