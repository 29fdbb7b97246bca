// Guards that tell a rare word by the number of tokens that the model needs for it.
import { visible } from './facts';
import { type Guard, isContent, stem } from './tokens';

export type Pieces = (word: string) => number;

const PIECES = { name: 3, invented: 4 };

/** A first word has a capital anyway. It is taken for a name if the vocabulary knows it better so, or hardly at all. */
export function openingName(pieces: Pieces): Guard {
  return (source, rewrite) => {
    const first = /^\W*(\p{Lu}\p{Ll}+)/u.exec(visible(source))?.[1] ?? '';
    const lower = first.toLowerCase();
    if (!source.tokens.includes(lower) || /(?:ly|ing|ed)$/.test(lower) || !isContent(lower)) return undefined;
    const isName = pieces(lower) >= PIECES.name || pieces(lower) > pieces(first);
    return isName && !rewrite.tokens.includes(lower) ? 'changed a name' : undefined;
  };
}

/** Reaching for a synonym that it does not have, the model spells one: "concienence" for "cognition". */
export function inventedWords(pieces: Pieces): Guard {
  return (source, rewrite) => {
    const isNew = (word: string): boolean => /^\p{L}+$/u.test(word) && !source.content.includes(stem(word));
    const isInvented = (word: string): boolean => isContent(word) && isNew(word) && pieces(word) >= PIECES.invented;
    return rewrite.tokens.some(isInvented) ? 'used a word that may not exist' : undefined;
  };
}
