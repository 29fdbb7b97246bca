/** Equal for texts that differ only in case, punctuation or spacing. */
export function bareText(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/** One line with single spaces and composed accents, without the invisible characters that pasting leaves behind. */
export function tidy(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return text.replace(/[\u00ad\u200b\u2060\ufeff]/g, '').replace(/\s{2,}|[^\S ]/g, ' ').trim().normalize();
}

/** The commonest value. Of equally common ones, the first to get there wins. */
export function commonest<T>(values: T[]): T | undefined {
  const counts = new Map<T, number>();
  let best: T | undefined;
  let bestCount = 0;
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > bestCount) [best, bestCount] = [value, count];
  }
  return best;
}

/** The share of items that pass the test, and 0 of none. */
export function shareOf<T>(items: T[], test: (item: T) => boolean): number {
  return items.filter(test).length / Math.max(items.length, 1);
}
