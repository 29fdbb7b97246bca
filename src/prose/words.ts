const WORD = /⟦\d+⟧|(?<![⟦\d])[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’][\p{L}]+)*/gu;

/** The words of a text, as written. A contraction is one word, and so is the marker of a protected span. */
export function words(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The share of words changed, 0 to 1: 1 - 2 LCS / (n + m) over lower-cased words. */
export function change(a: string, b: string): number {
  const first = words(a.toLowerCase());
  const second = words(b.toLowerCase());
  if (first.length + second.length === 0) return 0;
  const common = new Uint32Array(second.length + 1);
  for (const word of first) {
    let diagonal = 0;
    for (let j = 1; j <= second.length; j++) {
      const above = common[j];
      common[j] = word === second[j - 1] ? diagonal + 1 : Math.max(above, common[j - 1]);
      diagonal = above;
    }
  }
  return 1 - (2 * common[second.length]) / (first.length + second.length);
}
