import { strengthOf, type Encoder } from '../models/encoding';
import type { Judge } from '../models/judge';
import { Random } from '../pairs/random';
import { change } from '../prose/words';
import type { StyleProfile } from '../protocol/adapters';
import type { Pair } from '../protocol/pairs';
import { STRENGTHS } from '../protocol/rewriting';
import type { Verdict } from '../protocol/runs';
import { checkRewrite } from './guards/check';
import { learnStyle } from './style';

const STRICTEST_THRESHOLD = 0.8;
const LOOSEST_THRESHOLD = 0.05;
/** The share of the user's own pairs that the judge may reject. */
const TOLERATED = 0.1;
const JUDGED_PAIRS = 200;
const STUDIED_PAIRS = 4000;

export function styleOf(pairs: Pair[], encoder: Encoder): StyleProfile {
  const sample = sampleOf(pairs, STUDIED_PAIRS);
  const ranks = sample.map((pair) => STRENGTHS.indexOf(strengthOf(pair)));
  const edits = learnStyle(sample.map((pair) => encoder.mask(pair)));
  const usual = quantile(ranks, 0.5);
  const changes = sample.filter((_, at) => ranks[at] === usual).map(({ source, target }) => change(source, target));
  const leastChange = quantile(changes, 0.1);
  return { ...edits, strength: STRENGTHS[usual], leastChange, judgeThreshold: STRICTEST_THRESHOLD };
}

/** Loosens the judge until it passes most of the user's own pairs, and counts those that would still be rejected. */
export async function calibrate(
  style: StyleProfile,
  pairs: Pair[],
  encoder: Encoder,
  judge: Judge,
): Promise<{ style: StyleProfile; rejectedTargets: Verdict['rejectedTargets'] }> {
  const sample = sampleOf(pairs, JUDGED_PAIRS);
  const meanings = await judge.sameMeaning(sample.map(({ source, target }) => [source, target]));
  // A little under the quantile, since unseen sentences spread wider than the sample.
  const judgeThreshold = Math.max(
    LOOSEST_THRESHOLD,
    Math.min(STRICTEST_THRESHOLD, 0.9 * quantile(meanings, TOLERATED)),
  );
  const rejected = sample.filter((pair, index) => {
    const { source, target } = encoder.mask(pair);
    return meanings[index] < judgeThreshold || checkRewrite(source, target, style, encoder.pieces) !== undefined;
  }).length;
  return { style: { ...style, judgeThreshold }, rejectedTargets: { rejected, checked: sample.length } };
}

function sampleOf(pairs: Pair[], size: number): Pair[] {
  return new Random(0).shuffled(pairs).slice(0, size);
}

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}
