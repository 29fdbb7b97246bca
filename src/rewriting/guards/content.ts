import { type Guard, isContent, type Reading, stem, surplus } from './tokens';

// Guards for words that were lost, invented or repeated.

/** How many more content words than it gained a rewrite may lose, and the reverse: a number and a share. */
const LOSS = { words: 1.5, share: 0.15 };
const GAIN = { words: 3, share: 0.3 };
/** A style with a length ratio outside these bounds shortens or expands on purpose. */
const SAME_LENGTH = { least: 0.97, most: 1.15 };

/** `lengthRatio` is the length that the adapter learned to write, over its source's. */
export function contentKept(lengthRatio: number): Guard {
  const shrinks = lengthRatio < SAME_LENGTH.least ? 1 - lengthRatio : 0;
  const grows = lengthRatio > SAME_LENGTH.most ? lengthRatio - 1 : 0;
  return (source, rewrite) => {
    const size = source.content.length;
    const net = size - rewrite.content.length;
    if (net > LOSS.words + size * (LOSS.share + 1.3 * shrinks)) return 'left out part of the sentence';
    if (-net > GAIN.words + size * (GAIN.share + 2 * grows)) return 'added something';
    return dropsClause(source, rewrite, 2 + 2 * size * shrinks) ? 'left out a clause' : undefined;
  };
}

/** A clause is gone when none of its words is left, and the rewrite has too few new words to stand for them. */
function dropsClause(source: Reading, rewrite: Reading, leastLoss: number): boolean {
  const gained = surplus(rewrite.content, source.content).length;
  const loss = source.content.length - rewrite.content.length;
  let run = 0;
  let longest = 0;
  for (const word of source.content) {
    run = rewrite.content.includes(word) ? 0 : run + 1;
    longest = Math.max(longest, run);
  }
  const isShorter = rewrite.tokens.length <= source.tokens.length - 2;
  return isShorter && longest >= 2 && loss >= leastLoss && gained < longest;
}

export const repetition: Guard = (source, rewrite) => {
  const count = (items: string[], item: string): number => items.filter((other) => other === item).length;
  const repeats = (had: string[], has: string[], allowed: number): boolean =>
    has.some((item) => count(has, item) > Math.max(allowed, count(had, item)));
  const doubled = ({ text }: Reading): number => text.match(/\b(\w+)(?: (?:and|or))? \1\b/gi)?.length ?? 0;
  const isRepeated = doubled(rewrite) > doubled(source) ||
    repeats(source.content, rewrite.content, 2) ||
    repeats(triples(source), triples(rewrite), 1) ||
    replacesWithEcho(source, rewrite);
  return isRepeated ? 'repeated itself' : undefined;
};

function triples({ tokens }: Reading): string[] {
  const all = tokens.slice(2).map((_, index) => tokens.slice(index, index + 3));
  return all.filter((triple) => triple.filter(isContent).length >= 2).map((triple) => triple.map(stem).join(' '));
}

/** A word is gone, and all that stands for it is a second copy of another word. */
function replacesWithEcho(source: Reading, rewrite: Reading): boolean {
  const gained = surplus(rewrite.content, source.content);
  const isEcho = gained.length > 0 && gained.every((word) => source.content.includes(word));
  return isEcho && source.content.some((word) => !rewrite.content.includes(word));
}

const SHORTEST_MISSPELLED = 8;

/** A rare word is written piece by piece, and can come out with a wrong middle: "specifyer" for "specifier". */
export const misspellings: Guard = (source, rewrite) => {
  const gained = surplus(rewrite.tokens, source.tokens);
  const isGarbled = (word: string): boolean =>
    gained.some((other) => {
      let [head, tail] = [0, 0];
      while (head < word.length && word[head] === other[head]) head++;
      while (tail < word.length - head && word.at(-1 - tail) === other.at(-1 - tail)) tail++;
      return head >= 4 && tail >= 2 && head + tail >= Math.max(word.length, other.length) - 1;
    });
  const lost = surplus(source.tokens, rewrite.tokens).filter(({ length }) => length >= SHORTEST_MISSPELLED);
  return lost.some(isGarbled) ? 'misspelled a word' : undefined;
};
