export type NgramCounts = Map<string, number>;

export function countNgrams(tokens: string[], order: number): NgramCounts {
  const counts: NgramCounts = new Map();
  for (let start = 0; start + order <= tokens.length; start++) {
    let ngram = tokens[start];
    for (let offset = 1; offset < order; offset++) ngram += ` ${tokens[start + offset]}`;
    counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
  }
  return counts;
}

/** How many n-grams of the output occur in a reference, each counted at most as often as one reference has it. */
export function clippedMatches(output: NgramCounts, references: NgramCounts[]): number {
  let matches = 0;
  for (const [ngram, count] of output) {
    let most = 0;
    for (const reference of references) most = Math.max(most, reference.get(ngram) ?? 0);
    matches += Math.min(count, most);
  }
  return matches;
}

export function ngramTotal(length: number, order: number): number {
  return Math.max(length - order + 1, 0);
}
