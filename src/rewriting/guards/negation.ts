import { excess, type Guard, isContent, phrases, type Reading, stem } from './tokens';

const NEGATION = phrases(`
  not(?! only| just| merely| simply), no(?! matter| (?:more|later|less|fewer|longer) than| sooner), never, none,
  nothing, nobody, nowhere, neither, without, unless, unable, non`);
/** Words that hold a negation, so that "fails to open" can become "does not open". */
const NEGATING = phrases(`
  fail\\w*, avoid\\w*, prevent\\w*, stop\\w*, lack\\w*, refus\\w*, refrain\\w*, ceas\\w*, forbid\\w*, prohibit\\w*,
  only, except, rather than, instead of, keeps? \\w+ from, yet to, hardly, barely, scarcely, too, otherwise,
  regardless, whatever, free (?:of|from), optional, alone, nor, impossible, unlikely, unnecessary, out of, provided,
  as long as, minus, absent`);
/** Words that can be the negation of another, as "ignores" is of "uses". */
const NEGATIVE = phrases(`
  (?:un(?!der|til|less|able|it|iq|iv|ion)|dis(?!k|play|c[ou][vs]|tan|trib))\\w{4,}, \\w{3,}less, non\\w+,
  in(?:ab|ac[ct]|ad|app|comp|cons|corr|def|dep|dis|eff|el|ev|ex[ap]|fr|sec|suf|tact|tol|val|vis)\\w*,
  (?:im(?:prop|mut|pr[ae]c)|irr|illeg)\\w*, ignor\\w*, miss\\w*, omit\\w*, skip\\w*, den(?:y|ie[sd]), reject\\w*,
  declin\\w*, exclu\\w*, ban(?:s|ned)?, bar(?:s|red)?, block\\w*, withh\\w+, los[et]s?, absen\\w*, empty, zero,
  gone, silent\\w*, rarely, seldom, little, few, wrong\\w*, off, still,
  (?:keep|kept|leav|left|stay|remain|preserv|retain)\\w*, same, differ\\w*, outside, beyond, always, every\\w*,
  less, hard, difficult, doubt\\w*, forg[eo]t\\w*`);
const NEGATING_AFFIX = /^(?:un|in|im|ir|il|dis|non)(?=\w{4})|(?<=\w{4})less$/;

export const negation: Guard = (source, rewrite) => {
  const lost = excess(source, rewrite, NEGATION);
  if (lost > 0) return saysItOtherwise(source, rewrite) ? undefined : 'dropped a negation';
  if (lost < 0) return saysItOtherwise(rewrite, source) ? undefined : 'added a negation';
  const isChanged = (addsAffix(source, rewrite) || addsAffix(rewrite, source)) &&
    excess(source, rewrite, NEGATING) === 0;
  return isChanged ? 'changed a negation' : undefined;
};

/** Whether `plain` has another way to say the negation that only `negated` spells out. */
function saysItOtherwise(negated: Reading, plain: Reading): boolean {
  if (excess(plain, negated, NEGATING) > 0 || addsAffix(plain, negated)) return true;
  if (negated.tokens.includes('until') && excess(plain, negated, /\bbefore\b/g) > 0) return true;
  const alsoNegated = negatedWords(plain);
  const isAffirmed = negatedWords(negated).some((word) => plain.content.includes(word) && !alsoNegated.includes(word));
  return !isAffirmed && excess(plain, negated, NEGATIVE) > 0;
}

/** The stem of the first content word after each negation. */
function negatedWords({ line }: Reading): string[] {
  return [...line.matchAll(NEGATION)].flatMap(({ 0: negator, index }) =>
    line.slice(index + negator.length + 1).split(' ').filter(isContent).slice(0, 1).map(stem));
}

/** Whether `a` has "unsafe" where `b` has "safe". */
function addsAffix(a: Reading, b: Reading): boolean {
  return a.tokens.some((token) => {
    const root = token.replace(NEGATING_AFFIX, '');
    return root !== token && !b.tokens.includes(token) && b.tokens.includes(root) && !a.tokens.includes(root);
  });
}
