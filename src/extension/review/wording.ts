// How a suggestion reads in a picker, which has one plain line for it and one below.
import type { TextRange } from '../../protocol/rewriting';
import { asText, oneLine } from '../text';
import { editsBetween } from './edits';

/** About what a picker's row shows before it cuts the text off. */
const ROW_LENGTH = 88;
const MOST_CONTEXT_WORDS = 12;

export function describeSuggestion(source: string, suggestion: string): { label: string; detail: string } {
  const [before, after] = [oneLine(source), oneLine(suggestion)];
  const edits = editsBetween(before, after);
  const changed = edits.map(({ added }) => added);
  let label = after;
  for (let context = MOST_CONTEXT_WORDS; label.length > ROW_LENGTH && context > 0; context--) {
    label = shorten(after, changed, context);
  }
  const listed = edits.map(({ removed, added }) =>
    describeEdit(before.slice(removed.start, removed.end), after.slice(added.start, added.end)),
  );
  return { label: asText(label), detail: asText(listed.join('   ·   ')) };
}

/** Leaves out the words that are further than `context` words from a change. */
function shorten(text: string, changed: TextRange[], context: number): string {
  const words = [...text.matchAll(/\S+/g)];
  const touched = words.map(({ 0: word, index }) =>
    changed.some(({ start, end }) => start <= index + word.length && index <= end),
  );
  const shown = words.map((_, place) =>
    touched.slice(Math.max(0, place - context), place + context + 1).includes(true),
  );
  return words.flatMap(([word], place) => (shown[place] ? word : shown[place - 1] === false ? [] : '…')).join(' ');
}

function describeEdit(removed: string, added: string): string {
  return removed && added ? `${removed} → ${added}` : removed ? `− ${removed}` : `+ ${added}`;
}
