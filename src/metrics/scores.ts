import { bareText, shareOf } from '../pairs/text';
import type { Interval, ScoredSystem, Scores } from '../protocol/comparison';
import { LapaError } from '../protocol/errors';
import { BLEU_COUNTS, bleuCounts, bleuFromCounts, bleuText, tokenize13a } from './bleu';
import { BOOTSTRAP_SEED, percentileInterval, resampledSums, RESAMPLES, sumRows } from './bootstrap';
import { rouge, rougeText } from './rouge';

/** iBLEU = ALPHA * BLEU - (1 - ALPHA) * self-BLEU. */
const ALPHA = 0.9;
const SMALL_SAMPLE = 100;

interface System {
  name: string;
  outputs: string[];
}

/** Scores each system, and after them `copy`, which returns every source unchanged. */
export function scoreSystems(
  sources: string[],
  references: string[][],
  systems: System[],
): { systems: ScoredSystem[]; signature: string; warnings: string[] } {
  if (sources.length === 0) throw new LapaError('no-pairs', 'There are no pairs to score.');
  const all = [...systems, { name: 'copy', outputs: sources }];
  if (all.some(({ outputs }) => outputs.length !== references.length) || references.some((each) => !each.length)) {
    throw new RangeError('Each source needs a reference, and an output from each system.');
  }
  const counts = sources.map((source, index) =>
    sentenceCounts(source, references[index], all.map(({ outputs }) => outputs[index])),
  );
  const measured = all.map(({ name, outputs }, system) => {
    const rows = counts.map((row) => row[system]);
    const score = (sum: Float64Array): Scores => scoresFromCounts(sum, rows.length);
    return { name, outputs, scores: score(sumRows(rows)), resampled: resampledSums(rows).map(score) };
  });
  return {
    systems: measured.map((system) => ({
      name: system.name,
      ...system.scores,
      outputs: system.outputs,
      intervals: intervalsOf(system.resampled),
      ibleuGains: measured
        .filter((other) => other !== system)
        .map((other) => ({
          over: other.name,
          gain: system.scores.ibleu - other.scores.ibleu,
          interval: percentileInterval(system.resampled.map(({ ibleu }, draw) => ibleu - other.resampled[draw].ibleu)),
        })),
    })),
    signature: signatureOf(references),
    warnings: warningsFor(references),
  };
}

/** For each output: its BLEU counts, its self-BLEU counts, ROUGE-1, ROUGE-2, and 1 if it is a copy. */
function sentenceCounts(source: string, references: string[], outputs: string[]): Float64Array[] {
  const [bleuSource, bareSource] = [bleuText(source), bareText(source)];
  const [bleuReferences, rougeReferences] = [references.map(bleuText), references.map(rougeText)];
  return outputs.map((output) => {
    const [forBleu, forRouge] = [output === source ? bleuSource : bleuText(output), rougeText(output)];
    return Float64Array.of(
      ...bleuCounts(forBleu, bleuReferences),
      ...bleuCounts(forBleu, [bleuSource]),
      rouge(forRouge, rougeReferences, 1),
      rouge(forRouge, rougeReferences, 2),
      Number(bareText(output) === bareSource),
    );
  });
}

function scoresFromCounts(sum: Float64Array, sentences: number): Scores {
  const bleu4 = bleuFromCounts(sum, 4);
  const selfBleu = bleuFromCounts(sum.subarray(BLEU_COUNTS), 4);
  const [rouge1, rouge2, copyRate] = sum.subarray(2 * BLEU_COUNTS).map((total) => (100 * total) / sentences);
  const ibleu = ALPHA * bleu4 - (1 - ALPHA) * selfBleu;
  return { bleu2: bleuFromCounts(sum, 2), bleu4, selfBleu, ibleu, rouge1, rouge2, copyRate };
}

function intervalsOf(resampled: Scores[]): Record<keyof Scores, Interval> {
  const metrics = Object.keys(resampled[0]) as (keyof Scores)[];
  const entries = metrics.map((metric) => [metric, percentileInterval(resampled.map((scores) => scores[metric]))]);
  return Object.fromEntries(entries);
}

function signatureOf(references: string[][]): string {
  const counts = new Set(references.map(({ length }) => length));
  const referenceCount = counts.size === 1 ? references[0].length : 'var';
  return [
    `n:${references.length}|nrefs:${referenceCount}|case:lc|eff:no|tok:13a|smooth:exp`,
    `ibleu-alpha:${ALPHA}|rouge:f1,best-ref,no-stem|bs:${RESAMPLES}|seed:${BOOTSTRAP_SEED}`,
  ].join('|');
}

function warningsFor(references: string[][]): string[] {
  const warnings: string[] = [];
  if (references.length < SMALL_SAMPLE) {
    const sample = references.length === 1 ? '1 example is' : `${references.length} examples are`;
    warnings.push(`Only ${sample} scored. With fewer than ${SMALL_SAMPLE}, a difference may well be chance.`);
  }
  if (shareOf(references.flat(), (reference) => tokenize13a(reference).length < 4) >= 0.25) {
    warnings.push('Many references have fewer than four words, so BLEU-4 and iBLEU say little. See ROUGE-1.');
  }
  return warnings;
}
