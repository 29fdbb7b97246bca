import { wordDiff } from '../../panel/wordDiff';
import type { TextRange } from '../../protocol/rewriting';
import { WRAP } from '../text';

export interface Edit {
  /** In the source. Empty for an insertion, which follows the word before it. */
  removed: TextRange;
  /** In the suggestion. Empty for a deletion. */
  added: TextRange;
}

/** Where two texts differ in wording. Spacing, line breaks and the comment marks after them are no edit. */
export function editsBetween(source: string, suggestion: string): Edit[] {
  const [before, after] = [source, suggestion].map((text) => text.replace(WRAP, (wrap) => ' '.repeat(wrap.length)));
  const [readBefore, readAfter] = [before, after].map(reader);
  return wordDiff(before, after).flatMap((piece) => {
    const [removed, added] = 'same' in piece ? [piece.same, piece.same] : [piece.removed, piece.added];
    const edit = { removed: readBefore(removed), added: readAfter(added) };
    return 'same' in piece ? [] : [edit];
  });
}

/** Gives the range of each next piece of a text, by counting all but spaces, which the diff does not keep. */
function reader(text: string): (piece: string) => TextRange {
  const offsets = [...text.matchAll(/\S/g)].map(({ index }) => index);
  let read = 0;
  return (piece) => {
    const first = read;
    read += piece.replace(/\s/g, '').length;
    const end = read > 0 ? offsets[read - 1] + 1 : 0;
    return { start: read > first ? offsets[first] : end, end };
  };
}
