import { AUXILIARIES, DETERMINERS, type Guard, isContent, type Reading, stem, wordSet } from './tokens';

// With no parser, two phrases count as swapped when they have traded their places around the same words.

const JOINERS = wordSet('and or nor versus vs');
/** Words whose two sides cannot trade places. */
const DIRECTED = wordSet('than before after into from to over under above below by within inside against');

export const roles: Guard = (source, rewrite) =>
  crossesPivot(source, rewrite) || tradesPlaces(source, rewrite) ? 'swapped who does what' : undefined;

/** "A calls B" against "B calls A". A change of voice changes the pivot's form or the words beside it. */
function crossesPivot(source: Reading, rewrite: Reading): boolean {
  return source.tokens.some((pivot, at) => {
    const to = rewrite.tokens.indexOf(pivot);
    if (to < 0 || !(isContent(pivot) || DIRECTED.has(pivot)) || !/^\p{L}+$/u.test(pivot)) return false;
    if (source.tokens.indexOf(pivot) !== source.tokens.lastIndexOf(pivot)) return false;
    if (to !== rewrite.tokens.lastIndexOf(pivot)) return false;
    const [left, right] = [-1, 1].map((step) => side(source.tokens, at, step));
    const [newLeft, newRight] = [-1, 1].map((step) => side(rewrite.tokens, to, step));
    if (left.link !== newLeft.link || right.link !== newRight.link) return false;
    const meet = (a: Side, b: Side): boolean => a.phrase.some((word) => b.phrase.includes(word));
    return meet(left, newRight) && meet(right, newLeft) && !meet(left, newLeft) && !meet(right, newRight);
  });
}

interface Side {
  /** The prepositions between the pivot and the phrase. */
  link: string;
  phrase: string[];
}

function side(tokens: string[], pivot: number, step: number): Side {
  const result: Side = { link: '', phrase: [] };
  for (let index = pivot + step; tokens[index] !== undefined && result.phrase.length < 2; index += step) {
    const token = tokens[index];
    if (isContent(token)) result.phrase.push(stem(token));
    else if (result.phrase.length > 0 || JOINERS.has(token)) break;
    else if (!DETERMINERS.has(token) && !AUXILIARIES.has(token)) result.link += token;
  }
  return result;
}

/** "From A to B" against "from B to A": each of two words now follows what the other followed. */
function tradesPlaces(source: Reading, rewrite: Reading): boolean {
  const [before, after] = [source, rewrite].map(governors);
  const moved = [...before].filter(([word, governor]) => after.has(word) && after.get(word) !== governor);
  return moved.some(([a, first]) =>
    moved.some(([b, second]) => after.get(a) === second && after.get(b) === first && !areListed(source, a, b)));
}

/** For each noun-like word that occurs once, the word before its phrase. */
function governors({ tokens }: Reading): Map<string, string> {
  const result = new Map<string, string>();
  for (const [index, token] of tokens.entries()) {
    if (!isContent(token) || tokens.indexOf(token) !== tokens.lastIndexOf(token)) continue;
    const hasDeterminer = DETERMINERS.has(tokens[index - 1]);
    const governor = tokens[index - (hasDeterminer ? 2 : 1)];
    const isNoun = hasDeterminer || /\d/.test(token) || DIRECTED.has(governor);
    if (isNoun && governor !== undefined && !JOINERS.has(governor)) result.set(token, stem(governor));
  }
  return result;
}

function areListed({ tokens }: Reading, a: string, b: string): boolean {
  const [first, last] = [tokens.indexOf(a), tokens.indexOf(b)].sort((x, y) => x - y);
  return last - first <= 3 && tokens.slice(first, last).some((token) => JOINERS.has(token));
}
