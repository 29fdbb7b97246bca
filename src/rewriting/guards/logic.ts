import { excess, found, type Guard, hasOwn, phrases, type Reading } from './tokens';

// Guards for the small words that turn a sentence's meaning.

const NEGATION = phrases(`
  not(?! only| just| merely), no(?! matter| more than| later than| less than| fewer than| sooner), never, none, nothing,
  nobody, nowhere, neither, without, unless, unable, non`);
/** Words that can say what a negation says. */
const NEGATIVE = phrases(`
  (?:un(?!der|til|it|iq|iv|ion)|dis(?!k|play|c[ou][vs]|tan|trib))\\w{4,}, \\w{3,}less, nor, non\\w+,
  (?:in(?:ab|ac[ct]|ad|app|comp|cons|corr|def|dep|dis|eff|el|ev|ex[ap]|fr|sec|suf|tact|val|vis)|im(?:poss|prop|mut|pr[ae]c)|ir[r]|ill?eg)\\w*,
  fail\\w*, avoid\\w*, prevent\\w*, stop\\w*, lack\\w*, refus\\w*, refrain\\w*, ignor\\w*, miss\\w*, omit\\w*, skip\\w*,
  den(?:y|ie[sd]), reject\\w*, declin\\w*, exclu\\w*, forbid\\w*, prohibit\\w*, ban(?:s|ned)?, bar(?:s|red)?, block\\w*,
  ceas\\w*, los[et]s?, absen\\w*, free, empty, zero, optional, only, until, except, instead, rather than, yet to, still,
  hardly, barely, scarcely, rarely, seldom, little, few, too, wrong\\w*, otherwise, regardless, whatever, out of, off,
  (?:keep|kept|leav|left|stay|remain)\\w*, same, alone, different\\w*, differs?, outside, beyond, before, nothing but,
  always, all, every\\w*, provided, as long as, requires?, must, less, hard, difficult, doubt\\w*, forg[eo]t\\w*`.replace(/\n/g, ''));
const NEGATING_PREFIX = /^(?:un|in|im|ir|il|dis|non)(?=\w{4})/;

export const negation: Guard = (source, rewrite) => {
  const lost = excess(source, rewrite, NEGATION);
  if (lost > 0 && !hasOwn(rewrite, source, NEGATIVE)) return 'dropped a negation';
  if (lost < 0 && !hasOwn(source, rewrite, NEGATIVE)) return 'added a negation';
  const prefixes = (a: Reading, b: Reading): boolean =>
    a.tokens.some((token) => {
      const root = token.replace(NEGATING_PREFIX, '');
      return root !== token && !b.tokens.includes(token) && b.tokens.includes(root) && !a.tokens.includes(root);
    });
  return lost === 0 && (prefixes(source, rewrite) || prefixes(rewrite, source)) ? 'changed a negation' : undefined;
};

const CONDITION = phrases('if, unless, provided that, as long as');
const CONDITIONAL = phrases(`
  if, unless, when, whenever, where, wherever, whether, provided, providing, long as, once, until, should, would, case,
  cases, event, otherwise, without, except, assum\\w+, suppos\\w+, given, any\\w*, who, whose, whoever, only, or, even,
  (?:were|had) (?:you|we|it|the|they|i), require\\w*, depend\\w*, subject to, though, with, for, on, \\w+ing`);

export const conditions: Guard = (source, rewrite) => {
  const lost = excess(source, rewrite, CONDITION);
  if (lost > 0 && !hasOwn(rewrite, source, CONDITIONAL)) return 'dropped a condition';
  return lost < 0 && !hasOwn(source, rewrite, CONDITIONAL) ? 'added a condition' : undefined;
};

const MODALITIES = {
  necessity: {
    modals: phrases('must, (?:ha(?:ve|s|d)|needs?|required) to'),
    related: phrases(`
      must, shall, ha(?:ve|s|d|ving) to, need\\w*, requir\\w+, necess\\w+, mandatory, obli\\w+, essential, (?:be|make) sure,
      ensure, (?:is|are) to, forc\\w+, compulsory, only, (?:may|can|do) not, never, prohibited, forbidden, demand\\w*,
      takes?, calls? for`),
  },
  advice: {
    modals: phrases('should, ought'),
    related: phrases(`
      should, ought, recommend\\w*, advis\\w+, best, better, suggest\\w*, expect\\w*, supposed, meant, if, need\\w*,
      (?:is|are) to, worth, good idea, please`),
  },
  possibility: {
    modals: phrases('may, might'),
    related: phrases(`
      may, might, can, could, possib\\w+, perhaps, maybe, \\w*likely, allow\\w*, permit\\w*, able, free to, option\\w*,
      sometimes, risk\\w*, chance, potential\\w*, necessarily, entitled, liable, even, although, whether`),
  },
};
const ABILITY = phrases('can, could');

export const modals: Guard = (source, rewrite) => {
  for (const { modals: words, related } of Object.values(MODALITIES)) {
    const lost = excess(source, rewrite, words);
    const [more, fewer] = lost > 0 ? [source, rewrite] : [rewrite, source];
    const isShared = found(fewer, words).length > 0 && lost !== 0 && !replacesModal(fewer, more, words);
    if (lost !== 0 && !isShared && !hasOwn(fewer, more, related)) return 'changed how certain or required it is';
  }
  const isHardened = excess(source, rewrite, ABILITY) > 0 && excess(rewrite, source, /\bmust\b/g) > 0;
  const isExcused = /\b(?:only|not|until|before)\b/.test(source.line) || hasOwn(source, rewrite, MODALITIES.necessity.modals);
  return isHardened && !isExcused ? 'changed how certain or required it is' : undefined;
};

/** Whether `a` has gained a modal of another kind than `words`. */
function replacesModal(a: Reading, b: Reading, words: RegExp): boolean {
  return Object.values(MODALITIES).some(({ modals: other }) => other !== words && excess(a, b, other) > 0);
}

/** Words that limit a claim, each with the others that can stand for it. */
const QUALIFIERS = [
  ['optionally, optional', 'option\\w*, can, may, if, choose, not, wish'],
  ['only', 'just, alone, sole\\w*, mere\\w*, exclusive\\w*, single, limit\\w*, restrict\\w*, confin\\w*, not, no, nothing, none, nobody, unless, until, but, all, must, purely, simply, as little, as few, reserved, one, require\\w*, except'],
  ['usually, often, typically, generally, normally, frequently, commonly', 'usual, typical, general, normal, common, frequent, tends?, most\\w*, many, rule, ordinarily, regularly, routinely, widely, times, repeatedly, often, much'],
  ['sometimes, occasionally', 'times?, occasion\\w*, some, can, may, now and'],
  ['almost, nearly, approximately, roughly', 'about, around, close, near, virtually, practically, some, all but, hardly, barely, scarcely, under, approximate, rough, or so, more or less, broadly, essentially, little, few, estimated'],
  ['probably', 'likely, unlikely, chances, presumably, probable, may, might, doubt, odds, expect'],
  ['at least', 'minimum, or (?:more|longer|later|higher|older|above|over|greater), no (?:less|fewer), least, plus'],
  ['at most', 'maximum, or (?:less|fewer), more than, up to, most'],
].map(([words, related]) => ({ words: phrases(words), related: phrases(`${words}, ${related}`) }));

export const qualifiers: Guard = (source, rewrite) => {
  const lost = QUALIFIERS.find(({ words, related }) =>
    found(source, words).length > 0 && found(rewrite, words).length === 0 && !hasOwn(rewrite, source, related));
  return lost && `dropped "${found(source, lost.words)[0]}"`;
};
