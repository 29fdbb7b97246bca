import { ANY_MARKER, withoutMarkers } from '../../prose/markers';
import { words } from '../../prose/words';
import { type Guard, type Reading, surplus, wordSet } from './tokens';

// Guards for the shape of a sentence: its markup, quotes and ending.

/** The words inside each paired marker, by its number. */
function insides({ text }: Reading): Map<string, number> {
  const sizes = new Map<string, number>();
  const open: RegExpExecArray[] = [];
  for (const match of text.matchAll(ANY_MARKER)) {
    if (match[2]) open.push(match);
    const opening = match[1] === undefined ? open.pop() : undefined;
    if (opening) sizes.set(opening[1], words(text.slice(opening.index, match.index)).length);
  }
  return sizes;
}

export const pairedMarkup: Guard = (source, rewrite) => {
  const sizes = insides(rewrite);
  const isMoved = [...insides(source)].some(([id, had]) => {
    const has = sizes.get(id) ?? 0;
    return has > 2 * had + 1 || had > 2 * has + 1;
  });
  return isMoved ? 'moved a link or emphasis' : undefined;
};

/** A short quotation is a label, a title or a term, so its words must stay. */
const SHORT_QUOTATION_WORDS = 6;

export const quotations: Guard = (source, rewrite) => {
  const count = ({ text }: Reading, character: string): number => text.split(character).length - 1;
  const singles = ({ text }: Reading): number => text.match(/(?<![\w⟧.,!?])'(?=\w)/g)?.length ?? 0;
  if (count(source, '"') !== count(rewrite, '"') || singles(source) !== singles(rewrite)) {
    return 'changed the quotation marks';
  }
  const [before, after] = [source, rewrite].map(({ text }) =>
    [...text.matchAll(/"([^"]*)"|(?<![\w⟧])'(\w[^']*)'(?!\w)/g)].map(([quoted]) => words(quoted.toLowerCase())));
  const short = before.filter(({ length }) => length <= SHORT_QUOTATION_WORDS);
  if (surplus(short.map(String), after.map(String)).length > 0) return 'changed a quotation';
  const unclosed = (reading: Reading): number => count(reading, '(') - count(reading, ')');
  return unclosed(source) === unclosed(rewrite) ? undefined : 'left a bracket open';
};

/** The final punctuation, or the empty string. */
export function endingOf(masked: string): string {
  return /([.!?:;,…]?)["') ]*$/.exec(masked.endsWith('⟧') && !masked.endsWith('|⟧') ? '' : withoutMarkers(masked))![1];
}

export const sentenceType: Guard = (source, rewrite) => {
  const asks = ({ text }: Reading): boolean => text.includes('?');
  const leadsOn = ({ text }: Reading): boolean => endingOf(text) === ':';
  return asks(source) !== asks(rewrite) || leadsOn(source) !== leadsOn(rewrite)
    ? 'changed the kind of sentence'
    : undefined;
};

const NEVER_LAST = wordSet('the a an and or but because although if unless than whose its their your our my');
/** With no final punctuation, these lead into a formula, a list or the next string. */
const LEADING_ON = wordSet('have get obtain that by is are as be to of with from for in gives yields where then');

export const finalStop: Guard = (source, rewrite) => {
  const [had, has] = [source, rewrite].map(({ text }) => /[.!?]/.test(endingOf(text)));
  return had && !has ? 'is unfinished' : undefined;
};

export const lastWord: Guard = (source, rewrite) => {
  const [was, is] = [source, rewrite].map(({ tokens }) => tokens.at(-1) ?? '');
  const isLeadLost = endingOf(source.text) === '' && LEADING_ON.has(was) && !LEADING_ON.has(is);
  return isLeadLost || (NEVER_LAST.has(is) && is !== was) ? 'is unfinished' : undefined;
};

const SLIPS = new RegExp(
  [
    String.raw`\b(?:[Tt]he|an?|An) (?:the|an?|is|are|was|were|of|to|and)(?![\w-])`,
    String.raw`\ba (?!one|once|eu|ewe)[aeio][a-z]|\b[Aa]n [bcdfgjklmnpqrstvwyz][a-z]*[aeiou][a-z]`,
    String.raw`\b(?:the|an)[,.;:]|[,;:] ?[,;:.](?!\w)|^[,;:.](?!\w)|\(\)`,
  ].join('|'),
  'g',
);

export const slips: Guard = (source, rewrite) => {
  const [had, has] = [source, rewrite].map(({ text }) => text.match(SLIPS)?.length ?? 0);
  return has > had ? 'is not grammatical' : undefined;
};

/** A multilingual vocabulary lets a word of another language slip in. */
export const foreignLetters: Guard = (source, rewrite) => {
  const letters = rewrite.text.toLowerCase().match(/(?![a-z])\p{L}/gu) ?? [];
  return letters.every((letter) => source.text.toLowerCase().includes(letter)) ? undefined : 'used a foreign word';
};
