import type { Pair } from '../protocol/pairs';
import { alignSentences, sentencesOf } from './align';
import { MAX_PARAGRAPH_LENGTH, MAX_PARAGRAPH_SENTENCES } from './limits';

/** Far quicker than splitting, and true of every text of several sentences. */
const MAY_HOLD_SENTENCES = /[.!?…]\S{0,4} /;

/** The sentences of both sides, if each side has at least `fewest` and is within the limits. */
export function asParagraphs(source: string, target: string, fewest: number): [string[], string[]] | undefined {
  const sides = [source, target];
  if (!sides.every((text) => text.length <= MAX_PARAGRAPH_LENGTH && MAY_HOLD_SENTENCES.test(text))) return undefined;
  const [before, after] = sides.map(sentencesOf);
  const fits = ({ length }: string[]): boolean => length >= fewest && length <= MAX_PARAGRAPH_SENTENCES;
  return fits(before) && fits(after) ? [before, after] : undefined;
}

/** The sentence pairs of two paragraphs, and how many of their sentences have no counterpart. */
export function pairSentences(before: string[], after: string[]): { pairs: Pair[]; unmatched: number } {
  const alignments = alignSentences(before, after);
  const pairs: Pair[] = [];
  let unmatched = 0;
  for (const item of alignments) {
    if (item.matched) {
      pairs.push({ source: item.before.join(' '), target: item.after.join(' ') });
    } else if (before.length === after.length && item.before.length === item.after.length) {
      // The user says that the paragraphs agree, so sentences in the same places correspond even with no shared word.
      pairs.push(...item.before.map((source, index) => ({ source, target: item.after[index] })));
    } else {
      unmatched += item.before.length + item.after.length;
    }
  }
  return { pairs, unmatched };
}
