// A document's sentences on their way to the rewriter, and back.
import { narrowToFocus, plainText, restore, type ProseSentence } from '../prose/document';
import type { SentenceResult } from '../protocol/rewriting';
import type { Subject } from '../rewriting/candidates';

export function subjectOf(sentence: ProseSentence): Subject {
  return {
    masked: sentence.masked,
    restore: (masked) => restore(sentence, masked),
    plain: (masked) => plainText(sentence, masked),
    keepsToSelection: (text) => !sentence.focus || narrowToFocus(sentence, text) !== undefined,
  };
}

export function applyBest(text: string, sentences: SentenceResult[]): string {
  let copied = 0;
  const pieces = sentences.flatMap(({ start, end, suggestions: [best] }) => {
    if (!best) return [];
    const before = text.slice(copied, start);
    copied = end;
    return [before, best.text];
  });
  return pieces.join('') + text.slice(copied);
}
