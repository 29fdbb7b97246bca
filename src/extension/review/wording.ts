// How a suggestion reads in a picker, which has one plain line for it and one below.
import { type Piece, wordDiff } from '../../panel/wordDiff';
import { asText, oneLine } from '../text';

/** About what a picker's row shows before it cuts the text off. */
const ROW_LENGTH = 88;
const MOST_CONTEXT_WORDS = 12;

export function describeSuggestion(source: string, suggestion: string): { label: string; detail: string } {
  const pieces = wordDiff(oneLine(source), oneLine(suggestion));
  let label = oneLine(suggestion);
  for (let context = MOST_CONTEXT_WORDS; label.length > ROW_LENGTH && context > 0; context--) {
    label = pieces.map((piece, index) => shorten(piece, context, index > 0, index < pieces.length - 1)).join('');
  }
  return { label: asText(label), detail: asText(pieces.flatMap(describeEdit).join('   ·   ')) };
}

/** Leaves out the unchanged words that are further than `context` words from an edit. */
function shorten(piece: Piece, context: number, followsEdit: boolean, precedesEdit: boolean): string {
  if (!('same' in piece)) return piece.added;
  const words = [...piece.same.matchAll(/\S+/g)];
  const hidden = words.slice(followsEdit ? context : 0, precedesEdit ? -context : undefined);
  if (hidden.length < 2) return piece.same;
  const last = hidden.at(-1)!;
  return `${piece.same.slice(0, hidden[0].index)}…${piece.same.slice(last.index + last[0].length)}`;
}

function describeEdit(piece: Piece): string[] {
  if ('same' in piece) return [];
  const [removed, added] = [piece.removed.trim(), piece.added.trim()];
  if (removed === added) return [];
  return [removed && added ? `${removed} → ${added}` : removed ? `− ${removed}` : `+ ${added}`];
}
