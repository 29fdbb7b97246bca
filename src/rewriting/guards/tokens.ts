import { words } from '../../prose/words';

/** A sentence as the guards read it. */
export interface Reading {
  /** Masked, as it was given. */
  text: string;
  /** Lower-cased words, with contractions written out. */
  tokens: string[];
  /** The tokens joined by spaces, for matching phrases. */
  line: string;
  /** The stems of the words that carry meaning. */
  content: string[];
}

/** Why a rewrite may not be offered, in a few words for the user. */
export type Guard = (source: Reading, rewrite: Reading) => string | undefined;

export function wordSet(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}

export const DETERMINERS = wordSet('the a an this that these those its their your our my his her each every any some');
export const AUXILIARIES = wordSet(`
  is are was were be been being am get gets got has have had having do does did will would can could may might must
  shall should`);
const FUNCTION_WORDS = new Set([...DETERMINERS, ...AUXILIARIES, ...wordSet(`
  i you he she it we they me him us them one ones there here what which who whom whose how why where when whether
  of to in on at by for with from into onto as than about over up out off down through upon within
  and or but so yet nor if then because since although though while whereas however also too not no such both
  doing done very just please itself themselves`)]);

const CONTRACTIONS: [RegExp, string][] = [
  [/\b(?:can't|cannot)\b/g, 'can not'],
  [/\bwon't\b/g, 'will not'],
  [/\bshan't\b/g, 'shall not'],
  [/n't\b/g, ' not'],
  [/'re\b/g, ' are'],
  [/'ve\b/g, ' have'],
  [/'ll\b/g, ' will'],
  [/'d\b/g, ' would'],
  [/'m\b/g, ' am'],
  [/\b(it|that|there|here|what|who|he|she)'s\b/g, '$1 is'],
  [/'s\b/g, ''],
];

export function read(text: string): Reading {
  const expanded = CONTRACTIONS.reduce((result, [short, long]) => result.replace(short, long), text.toLowerCase());
  const tokens = words(expanded);
  return { text, tokens, line: tokens.join(' '), content: tokens.filter(isContent).map(stem) };
}

export function isContent(token: string): boolean {
  return !FUNCTION_WORDS.has(token);
}

/** A rough stem, enough to match "copies" with "copied" and "validation" with "validate". */
export function stem(token: string): string {
  if (!/^\p{L}+$/u.test(token)) return token;
  const root = token.replace(/(?<=...)(?:ations?|ions?|ments?|ings?|ie[sd]|ed|es|(?<!s)s|ly|[ey])$/, '');
  return root.replace(/(.)\1$/, '$1').slice(0, 6);
}

/** The items of `a` that are left when each item of `b` has cancelled one. */
export function surplus(a: string[], b: string[]): string[] {
  const unmatched = [...b];
  return a.filter((item) => {
    const index = unmatched.indexOf(item);
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}

/** A global pattern for any of some phrases, as whole words. They are patterns themselves, separated by commas. */
export function phrases(list: string): RegExp {
  return new RegExp(`\\b(?:${list.trim().split(/,\s+/).join('|')})\\b`, 'g');
}

export function found({ line }: Reading, pattern: RegExp): string[] {
  return line.match(pattern) ?? [];
}

/** How many more matches `a` has than `b`. */
export function excess(a: Reading, b: Reading, pattern: RegExp): number {
  return found(a, pattern).length - found(b, pattern).length;
}

/** Whether `a` has a match that `b` has not. */
export function hasOwn(a: Reading, b: Reading, pattern: RegExp): boolean {
  return surplus(found(a, pattern), found(b, pattern)).length > 0;
}
