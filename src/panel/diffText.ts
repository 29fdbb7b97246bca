import { type Content, h } from './dom';
import { wordDiff } from './wordDiff';

/** A rewrite, with its edits marked. */
export function diffText(source: string, rewrite: string): Content {
  if (source === rewrite) return [rewrite, ' ', h('span', { class: 'badge' }, 'unchanged')];
  return wordDiff(source, rewrite).map((piece) =>
    'same' in piece
      ? piece.same
      : [piece.removed && h('del', {}, piece.removed), piece.added && h('ins', {}, piece.added)],
  );
}
