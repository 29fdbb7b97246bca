import { excess, found, type Guard, hasOwn, phrases, type Reading } from './tokens';

// Guards for the small words that limit a claim: conditions, modals and qualifiers.

const CONDITION = phrases('if, unless, provided that, as long as');
const CONDITIONAL = phrases(`
  if, unless, when, whenever, where, wherever, whether, provided, providing, long as, once, until, should, would, case,
  cases, event, otherwise, without, except, assum\\w+, suppos\\w+, given, any\\w*, who, whose, whoever, only, or, even,
  (?:were|had) (?:you|we|it|the|they|i), require\\w*, depend\\w*, subject to, though, with, for, on, \\w+ing`);

/** "A heap that smells sour is too wet" holds a condition too. */
const SUPPOSING = /\b(?:that|may|would)\b/;

export const conditions: Guard = (source, rewrite) => {
  const lost = excess(source, rewrite, CONDITION);
  if (lost > 0 && !hasOwn(rewrite, source, CONDITIONAL)) return 'dropped a condition';
  return lost < 0 && !hasOwn(source, rewrite, CONDITIONAL) && !SUPPOSING.test(source.line)
    ? 'added a condition'
    : undefined;
};

/** Not the "should" that means "if". */
const SHOULD = '(?<!^)should(?! (?:you|we|i|it|they|the)\\b)';

/** `firm` words may not come or go unless a `related` one makes up for it. `modals` may not become another kind. */
const MODALITIES = [
  {
    firm: phrases('must'),
    modals: phrases('must, (?:ha(?:ve|s|d)|needs?|required) to(?! date)'),
    related: phrases(`
      must, shall, ha(?:ve|s|d|ving) to, need\\w*, requir\\w+, necess\\w+, mandatory, obli\\w+, essential,
      (?:be|make) sure,
      ensure, (?:is|are) to, forc\\w+, compulsory, only, (?:may|can|do) not, never, prohibited, forbidden, demand\\w*,
      takes?, calls? for`),
  },
  {
    firm: phrases(SHOULD),
    modals: phrases(`${SHOULD}, ought`),
    related: phrases(`
      should, ought, recommend\\w*, advis\\w+, best, better, suggest\\w*, expect\\w*, supposed, meant, if, need\\w*,
      (?:is|are) to, (?:what|how|which|when|where)(?: \\w+){0,2} to, worth, good idea, please, do not, call\\w* for`),
  },
  {
    firm: phrases('may, might'),
    modals: phrases('may, might, can, could'),
    related: phrases(`
      may, might, can, could, possib\\w+, perhaps, maybe, \\w*likely, allow\\w*, permit\\w*, able,
      (?:free|fine) to, option\\w*,
      sometimes, risk\\w*, chance, potential\\w*, necessarily, entitled, liable, even, although, whether`),
  },
];
/** "Can open only if" says what "must" says. */
const RESTRICTION = /\b(?:only|can not|may not|until|unless)\b/;

export const modals: Guard = (source, rewrite) => {
  const isChanged = (a: Reading, b: Reading): boolean =>
    MODALITIES.some(({ firm, modals: own, related }) => {
      if (excess(a, b, own) <= 0) return false;
      if (found(b, own).length === 0 && excess(a, b, firm) > 0 && !hasOwn(b, a, related)) return true;
      const isTraded = MODALITIES.some((other) => excess(b, a, other.modals) > 0 && excess(b, a, other.firm) > 0);
      const isRestated = RESTRICTION.test(a.line) !== RESTRICTION.test(b.line);
      return isTraded && !isRestated && (excess(a, b, firm) > 0 || a === source);
    });
  return isChanged(source, rewrite) || isChanged(rewrite, source) ? 'changed how certain or required it is' : undefined;
};

/** Words that limit a claim, each with the others that can stand for it. */
const QUALIFIERS = [
  ['optionally, optional', 'option\\w*, can, may, if, choose, not, wish'],
  ['only', `just, alone, sole\\w*, mere\\w*, exclusive\\w*, single, limit\\w*, restrict\\w*, confin\\w*, not, no,
    nothing, none, nobody, nowhere, unless, until, but, all, must, purely, simply, as little, as few,
    reserved, one, require\\w*, except`],
  ['usually, often, typically, generally, normally, frequently, commonly', `usual, typical, general, normal, common,
    frequent, tends?, most\\w*, many, rule, ordinarily, regularly, routinely, widely, times, repeatedly, much`],
  ['sometimes, occasionally', 'times?, occasion\\w*, some, can, may, now and'],
  ['almost, nearly, approximately, roughly', `about, around, close, near, virtually, practically, some, all but,
    hardly, barely, scarcely, under, approximate, rough, or so, more or less, broadly,
    essentially, little, few, estimated`],
  ['probably', 'likely, unlikely, chances, presumably, probable, may, might, doubt, odds, expect'],
  ['at least', `minimum, or (?:more|longer|later|higher|older|above|over|greater), no (?:less|fewer), least, plus,
    any rate`],
  ['at most', 'maximum, or (?:less|fewer), more than, up to, most'],
].map(([words, related]) => ({ words: phrases(words), related: phrases(`${words}, ${related}`) }));

export const qualifiers: Guard = (source, rewrite) => {
  const lost = QUALIFIERS.find(({ words, related }) =>
    found(source, words).length > 0 && found(rewrite, words).length === 0 && !hasOwn(rewrite, source, related));
  return lost && `dropped "${found(source, lost.words)[0]}"`;
};
