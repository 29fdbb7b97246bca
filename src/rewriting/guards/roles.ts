import { AUXILIARIES, DETERMINERS, excess, type Guard, isContent, type Reading, stem, wordSet } from './tokens';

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

/** How much better two words must fit each other's places than their own. A neighbouring content word counts 1. */
const TRADE_MARGIN = 1.5;

/** "From A to B" against "from B to A": each of two words has the neighbours that the other had. */
function tradesPlaces(source: Reading, rewrite: Reading): boolean {
  const [before, after] = [source, rewrite].map(nounsOf);
  // A noun that gains or loses its "by" has moved with a change of voice.
  const keepsVoice = excess(source, rewrite, /\bby\b/g) === 0;
  const shared = [...before.keys()]
    .filter((noun) => after.has(noun) && (keepsVoice || isAgent(source, noun) === isAgent(rewrite, noun)));
  return shared.some((a, index) => shared.slice(index + 1).some((b) => {
    const fit = (was: string, is: string): number => {
      const had = before.get(was)!;
      return [...after.get(is)!].reduce((sum, [key, weight]) => sum + Math.min(weight, had.get(key) ?? 0), 0);
    };
    const gains = [fit(a, b) - fit(b, b), fit(b, a) - fit(a, a)];
    return Math.min(...gains) >= 0 && gains[0] + gains[1] >= TRADE_MARGIN && !areListed(source, a, b);
  }));
}

/** Each word that occurs once and may be a noun, with the weighted features of its place. */
function nounsOf({ tokens, text }: Reading): Map<string, Map<string, number>> {
  const nouns = new Map<string, Map<string, number>>();
  for (const [index, token] of tokens.entries()) {
    if (!isContent(token) || tokens.indexOf(token) !== tokens.lastIndexOf(token)) continue;
    const isName = text.includes(token[0].toUpperCase() + token.slice(1));
    if (!isName && !DETERMINERS.has(tokens[index - 1]) && !DIRECTED.has(tokens[index - 1])) continue;
    const place = new Map<string, number>();
    for (const [direction, words] of [tokens.slice(0, index).reverse(), tokens.slice(index + 1)].entries()) {
      const nearest = words.find((word) => !DETERMINERS.has(word));
      if (nearest && !JOINERS.has(nearest)) place.set(`${direction} ${stem(nearest)}`, 0.75);
      for (const [distance, word] of words.filter(isContent).slice(0, 2).entries()) {
        place.set(`${direction}+${stem(word)}`, distance === 0 ? 1 : 0.5);
      }
    }
    nouns.set(token, place);
  }
  return nouns;
}

function isAgent({ tokens }: Reading, noun: string): boolean {
  return tokens.slice(0, tokens.indexOf(noun)).findLast((token) => !DETERMINERS.has(token)) === 'by';
}

function areListed({ tokens }: Reading, a: string, b: string): boolean {
  const [first, last] = [tokens.indexOf(a), tokens.indexOf(b)].sort((x, y) => x - y);
  return last - first <= 3 && tokens.slice(first, last).some((token) => JOINERS.has(token));
}
