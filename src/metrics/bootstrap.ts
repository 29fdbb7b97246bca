import { Random } from '../pairs/random';
import type { Interval } from '../protocol/comparison';

export const RESAMPLES = 1000;
export const BOOTSTRAP_SEED = 12345;

/** The sum of the rows, each taken as often as its weight says. */
export function sumRows(rows: Float64Array[], weights?: Int32Array): Float64Array {
  const sum = new Float64Array(rows[0].length);
  for (let index = 0; index < rows.length; index++) {
    const weight = weights ? weights[index] : 1;
    if (weight === 0) continue;
    const row = rows[index];
    for (let column = 0; column < row.length; column++) sum[column] += weight * row[column];
  }
  return sum;
}

/** The sums of resampled rows. The draws depend only on the number of rows, so two systems' results are paired. */
export function resampledSums(rows: Float64Array[]): Float64Array[] {
  const random = new Random(BOOTSTRAP_SEED);
  return Array.from({ length: RESAMPLES }, () => {
    const weights = new Int32Array(rows.length);
    for (let draw = 0; draw < rows.length; draw++) weights[random.int(rows.length)]++;
    return sumRows(rows, weights);
  });
}

/** The middle 95% of the values. */
export function percentileInterval(values: number[]): Interval {
  const sorted = Float64Array.from(values).sort();
  const tail = Math.floor(sorted.length / 40);
  return [sorted[tail], sorted[sorted.length - 1 - tail]];
}
