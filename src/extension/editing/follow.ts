import type { TextRange } from '../../protocol/rewriting';

/** One replacement, as the editor reports it. */
export interface TextChange {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/**
 * Where a range lies after the changes, each of which applies to the result of the one before. A change inside
 * the range stretches it, one at its edge stays outside, and one across its edge loses it.
 */
export function follow(range: TextRange, changes: readonly TextChange[]): TextRange | undefined {
  let { start, end } = range;
  for (const { rangeOffset, rangeLength, text } of changes) {
    const changeEnd = rangeOffset + rangeLength;
    const growth = text.length - rangeLength;
    if (changeEnd <= start) start += growth;
    else if (rangeOffset >= end) continue;
    else if (rangeOffset < start || changeEnd > end) return undefined;
    end += growth;
  }
  return { start, end };
}
