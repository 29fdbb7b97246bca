import { LapaError } from '../protocol/errors';
import type { TextRange } from '../protocol/rewriting';

const MAX_DOCUMENT_CHARACTERS = 20_000_000;
export const MAX_SELECTION_CHARACTERS = 300_000;
/** The selection with the text around it that must be parsed too. */
export const MAX_PASSAGE_CHARACTERS = 400_000;

/** A protected span counts as one word, and its characters do not count. */
export const MIN_SENTENCE_WORDS = 3;
export const MAX_SENTENCE_WORDS = 150;
export const MAX_SENTENCE_CHARACTERS = 1_500;

export function refuseOver(limit: number, length: number, what: string): void {
  if (length <= limit) return;
  const [found, allowed] = [length, limit].map((count) => count.toLocaleString('en'));
  throw new LapaError('limit', `${what} has ${found} characters, and the limit is ${allowed}.`);
}

/** The limits that need no parsing. With no selection, the whole text is selected. */
export function refuseLongText(text: string, { start, end }: TextRange = { start: 0, end: text.length }): void {
  refuseOver(MAX_DOCUMENT_CHARACTERS, text.length, 'The document');
  refuseOver(MAX_SELECTION_CHARACTERS, end - start, 'The selection');
}
