import { clippedMatches, countNgrams, type NgramCounts, ngramTotal } from './ngrams';

const ORDERS = [1, 2, 3, 4];

/** The output's length, the closest reference's length, then the matches and the total for each order. */
export const BLEU_COUNTS = 2 + 2 * ORDERS.length;

export interface BleuText {
  length: number;
  ngrams: NgramCounts[];
}

/** The 13a tokenizer of mteval and sacrebleu, lower-cased. */
export function tokenize13a(text: string): string[] {
  const plain = text
    .toLowerCase()
    .trimEnd()
    .replaceAll('<skipped>', '')
    .replaceAll('-\n', '')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
  return ` ${plain} `
    .replace(/[{-~[-`!-&(-+:-@/]/g, ' $& ')
    .replace(/([^0-9])([.,])/g, '$1 $2 ')
    .replace(/([.,])([^0-9])/g, ' $1 $2')
    .replace(/([0-9])-/g, '$1 - ')
    .split(/\p{White_Space}+/u)
    .filter(Boolean);
}

export function bleuText(text: string): BleuText {
  const tokens = tokenize13a(text);
  return { length: tokens.length, ngrams: ORDERS.map((order) => countNgrams(tokens, order)) };
}

/** One sentence's counts. Their sum over a corpus gives its BLEU. */
export function bleuCounts(output: BleuText, references: BleuText[]): number[] {
  const distance = (length: number): number => Math.abs(length - output.length);
  const [closest] = references.map(({ length }) => length).sort((a, b) => distance(a) - distance(b) || a - b);
  const byOrder = ORDERS.flatMap((order, index) => [
    clippedMatches(output.ngrams[index], references.map(({ ngrams }) => ngrams[index])),
    ngramTotal(output.length, order),
  ]);
  return [output.length, closest, ...byOrder];
}

/** Corpus BLEU from 0 to 100, with sacrebleu's default smoothing. */
export function bleuFromCounts(counts: ArrayLike<number>, maxOrder: number): number {
  if (counts[2] === 0) return 0;
  let logPrecisions = 0;
  let smoothing = 1;
  for (let order = 1; order <= maxOrder; order++) {
    const [matches, total] = [counts[2 * order], counts[2 * order + 1]];
    if (total === 0) return 0;
    logPrecisions += Math.log((matches || (smoothing /= 2)) / total);
  }
  const logBrevityPenalty = Math.min(0, 1 - counts[1] / counts[0]);
  return 100 * Math.exp(logBrevityPenalty + logPrecisions / maxOrder);
}
