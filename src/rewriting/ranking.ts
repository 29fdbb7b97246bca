// A rewrite's merit is the log-odds that it is right, less a price for missing the change that was asked for. The
// weights are a logistic regression on model-labelled rewrites of published sentences: see docs/quality.md.
import type { StyleProfile } from '../protocol/adapters';
import type { Strength } from '../protocol/rewriting';
import { read, surplus } from './guards/tokens';

const WEIGHTS = { logProbability: 0.17, echo: -1.2, recall: 1.65 };

/** `price` is for each unit of change outside the range. */
const WANTED_CHANGE: Record<Strength, { low: number; high: number; price: number }> = {
  light: { low: 0.13, high: 0.25, price: 22 },
  medium: { low: 0.28, high: 0.5, price: 6 },
  strong: { low: 0.45, high: 1, price: 14 },
};

export interface Evidence {
  source: string;
  rewrite: string;
  /** Of the whole rewrite, given the source. */
  logProbability: number;
  change: number;
}

/** The merit as far as it is known without another pass of the model. */
export function firstMerit(evidence: Evidence, strength: Strength, style: StyleProfile): number {
  const { source, rewrite, logProbability, change } = evidence;
  const { low, high, price } = WANTED_CHANGE[strength];
  // An adapter that was taught to swap one word must not be pushed to swap two.
  const least = strength === style.strength ? Math.min(low, style.leastChange ?? low) : low;
  const miss = Math.max(0, least - change, change - high);
  return WEIGHTS.logProbability * logProbability + WEIGHTS.echo * echoes(source, rewrite) - price * miss;
}

/** `recall` is the mean log-probability of the source's tokens, given the rewrite. It falls when something was lost. */
export function fullMerit(first: number, recall: number): number {
  return first + WEIGHTS.recall * recall;
}

/** Further copies of the source's own words, which mostly stand where another word belongs. */
function echoes(source: string, rewrite: string): number {
  const had = read(source).content;
  return surplus(read(rewrite).content, had).filter((word) => had.includes(word)).length;
}
