import { LapaError } from '../protocol/errors';

export function requireWhole(what: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new LapaError('usage', `${what} must be a whole number from ${least} to ${most}, not ${value}.`);
}

export function requirePositive(what: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  throw new LapaError('usage', `${what} must be a number above 0, not ${value}.`);
}

export function requireSeed(seed = 1): number {
  return requireWhole('The seed', seed, 0, Number.MAX_SAFE_INTEGER);
}
