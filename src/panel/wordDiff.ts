import { diffArrays } from 'diff';

export type Piece = { same: string } | { removed: string; added: string };

// Beyond this many changed words a diff is slow to find and too dense to read.
const MAX_EDITS = 2000;

// A token carries the space before it. Words keep their apostrophes, and emoji their joiners.
const TOKEN = /\s*(?:[\p{L}\p{N}\p{M}]+(?:['’]\p{L}+)*|\S(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*)/gu;

/** The edits from `before` to `after`, a phrase at a time. Spacing is no edit, so a rewrapped line shows none. */
export function wordDiff(before: string, after: string): Piece[] {
  const changes = diffArrays<string>(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], {
    comparator: (a, b) => a.trimStart() === b.trimStart(),
    maxEditLength: MAX_EDITS,
  });
  if (!changes) return [{ removed: before, added: after }];
  const pieces: Piece[] = [];
  for (const { value, added, removed } of changes) {
    const text = value.join('');
    const last = pieces.at(-1);
    if (!added && !removed) pieces.push({ same: text });
    else if (last && 'added' in last) last[added ? 'added' : 'removed'] += text;
    else pieces.push({ removed: removed ? text : '', added: added ? text : '' });
  }
  return pieces.flatMap(withSpaceOutside);
}

function withSpaceOutside(piece: Piece): Piece[] {
  if ('same' in piece) return [piece];
  const space = /^\s+/.exec(piece.added || piece.removed);
  const edit = { removed: piece.removed.trimStart(), added: piece.added.trimStart() };
  return space ? [{ same: space[0] }, edit] : [edit];
}
