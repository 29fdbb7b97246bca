import { clippedMatches, countNgrams, type NgramCounts, ngramTotal } from './ngrams';

export interface RougeText {
  length: number;
  ngrams: NgramCounts[];
}

/** Tokenized as rouge-score does without its stemmer. */
export function rougeText(text: string): RougeText {
  const tokens = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return { length: tokens.length, ngrams: [countNgrams(tokens, 1), countNgrams(tokens, 2)] };
}

/** One sentence's F-measure against its best reference, from 0 to 1. */
export function rouge(output: RougeText, references: RougeText[], order: 1 | 2): number {
  return references.reduce((best, reference) => {
    const matches = clippedMatches(output.ngrams[order - 1], [reference.ngrams[order - 1]]);
    const total = ngramTotal(output.length, order) + ngramTotal(reference.length, order);
    return Math.max(best, matches && (2 * matches) / total);
  }, 0);
}
