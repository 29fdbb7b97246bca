import { ANY_MARKER } from '../../prose/markers';
import { words } from '../../prose/words';
import { found, type Guard, isContent, phrases, type Reading, surplus } from './tokens';

// Guards for what must come back exactly, though the model sees it: numbers, units and names.

const NUMBER = /(?:(?<![\w%])[-−+±])?[$£€¥]?(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*(?: ?%)?/g;

export function visible({ text }: Reading): string {
  return text.replace(ANY_MARKER, (marker) => (/\d⟧/.test(marker) ? '⟦⟧' : ''));
}

function differ(a: string[], b: string[]): boolean {
  return a.length !== b.length || surplus(a, b).length > 0;
}

/** Each number word, with the other words that can stand for it. */
const NUMBER_WORDS = [
  'two, both, pair, couple, twice, double[ds]?, second, either, neither, twofold, half, halves, fortnight',
  'three, third, thrice, triple[ds]?, threefold, trio',
  'four, fourth, quarters?, fourfold, quadruple[ds]?',
  'five, fifth, fivefold',
  'six, sixth, half a dozen',
  'seven, seventh, week',
  'eight, eighth',
  'nine, ninth',
  'ten, tenth, decade, tenfold',
  'twelve, dozen',
  'fifteen, quarter',
  'thirty, half',
  'hundreds?, century, hundredfold',
  'thousands?, thousandfold',
  'millions?',
  'billions?',
  ...'eleven thirteen fourteen sixteen seventeen eighteen nineteen twenty forty fifty sixty seventy eighty ninety'
    .split(' '),
].map((list) => ({ word: phrases(list.split(',')[0]), related: phrases(list) }));

export const numbers: Guard = (source, rewrite) => {
  const [before, after] = [source, rewrite].map((reading) => visible(reading).match(NUMBER) ?? []);
  const lacks = (a: Reading, b: Reading): boolean =>
    NUMBER_WORDS.some(({ word, related }) => found(a, word).length > 0 && found(b, related).length === 0);
  return differ(before, after) || lacks(source, rewrite) || lacks(rewrite, source) ? 'changed a number' : undefined;
};

const UNIT_WORDS = [
  '(?:milli|micro|nano)?second|minute|hour|day|week|month|year|(?:kilo|centi|milli)?met(?:er|re)|mile|inch|foot|feet',
  '(?:kilo|milli|micro)?gram|pound|ounce|ton|tonne|(?:milli)?lit(?:er|re)|gallon|(?:kilo|mega|giga|tera)?byte|bit',
  'degree|percent|dollar|euro|cent|volt|watt|pixel',
].join('|');
const UNIT_SYMBOLS = '[kcmn]?m|[kmµ]?g|m[lLs]|[kKMGT]i?[Bb](?:ps)?|[kMG]?Hz|[kM]?Wh?|V|mAh?|dB|°[CF]?|lbs?|oz|ft|mph|' +
  'px|min|[sh]|[ap]\\.?m';
const MEASURE = new RegExp(`(\\d+)[ -]?(?:(${UNIT_WORDS})(?:e?s)?|(${UNIT_SYMBOLS}))(?![\\w'])`, 'g');
const UNIT = phrases(`(?:${UNIT_WORDS})(?=(?:e?s|ly)?\\b)\\w*`);

export const units: Guard = (source, rewrite) => {
  const normal = (unit: string): string => unit.replace(/re$/, 'er').replace('feet', 'foot');
  const [before, after] = [source, rewrite].map((reading) =>
    [...visible(reading).matchAll(MEASURE)].map(([, amount, word, symbol]) => `${amount} ${symbol ?? normal(word)}`));
  const [had, has] = [source, rewrite].map((reading) =>
    found(reading, UNIT).map((unit) => normal(unit.replace(/(?<=ch)es$|s$|ly$/, ''))));
  const isReplaced = had.some((unit) => !has.includes(unit)) && has.some((unit) => !had.includes(unit));
  return surplus(before, after).length > 0 || isReplaced ? 'changed a unit' : undefined;
};

const FRESH_START = /(?<!\b(?:Dr|Mrs?|Ms|Prof|St|[A-Z]))[.!?:]["')]* |(?<![\w.,!?])["']/;

/** Capitalised words, but for those that owe their capital to starting a sentence or a quotation. */
function namesIn(reading: Reading): string[] {
  return visible(reading).split(FRESH_START).flatMap((part) => {
    const all = bareWords(part);
    const startsWithSpan = /^\W*⟦⟧/.test(part);
    return all.filter((word, index) => {
      if (!/\p{Lu}/u.test(word) || word === 'I') return false;
      return index > 0 || startsWithSpan || (/.\p{Lu}/u.test(word) && isContent(word.toLowerCase()));
    });
  });
}

function bareWords(text: string): string[] {
  return words(text).map((word) => word.replace(/'\w+$/, '').replace(/(?<=\p{Lu}{2})s$/u, ''));
}

export const names: Guard = (source, rewrite) => {
  const lacks = (a: Reading, b: Reading): boolean => {
    const present = bareWords(visible(b));
    return namesIn(a).some((name) => !present.includes(name));
  };
  if (lacks(source, rewrite)) return 'changed a name';
  return lacks(rewrite, source) ? 'added a name' : undefined;
};

/** For an adapter that was taught to change case. */
export const namesInAnyCase: Guard = (source, rewrite) => {
  const present = bareWords(visible(rewrite).toLowerCase());
  return namesIn(source).some((name) => !present.includes(name.toLowerCase())) ? 'changed a name' : undefined;
};
