export type Dialect = 'british' | 'american';

interface Family {
  british: [RegExp, string];
  american: [RegExp, string];
}

/** Words that differ in one place: a pattern for what stands before it, both spellings, and what may follow. */
function family(stems: string, british: string, american: string, endings: string): Family {
  const pattern = (middle: string): RegExp => new RegExp(`^(${stems})${middle}(?=(?:${endings})$)`);
  return { british: [pattern(british), `$1${american}`], american: [pattern(american), `$1${british}`] };
}

/** Stems of words that end in "-ise" or in "-ize" everywhere. */
const NOT_IZE = [
  '\\w*(?:v|w|[aou]|pr|c|rom|dem|surm|prem|s)', 'advert', 'chast', 'desp', 'expert', 'franch', 'merchand', 'parad',
  'pract', 'treat', 'mort', 'sunr', 'upr', 'se', 'ar', 'cr', 'ir', 'den', 'lou',
].join('|');
const IZE_STEMS = `(?!(?:${NOT_IZE})i[sz](?:e|ing|ation|abl))[a-z]{3,}i|emphasi|critici|synthesi|publici|hypothesi`;

const FAMILIES = [
  family(IZE_STEMS, 's', 'z', 'e[sdr]?|ers|ing|ations?|ational|abl[ey]'),
  family('analy|paraly|cataly', 's', 'z', 'e[dr]?|ers|ing'),
  family(
    '(?:un|dis|mis|multi|water)?(?:col|behavi|fav|flav|hon|lab|neighb|harb|rum|endeav|arm|sav|hum|vap|od|vig|rig|tum)',
    'our', 'or', '|s|ed|ing|ful|less|ites?|abl[ey]|al|hoods?',
  ),
  family('cent|theat|fib|calib|(?:kilo|centi|milli|nano)met|(?:milli)?lit', 're', 'er', '|s'),
  family('cent', 'red', 'ered', ''),
  family(
    '(?:un|re|mis)?(?:travel|cancel|label|model|signal|fuel|level|total|channel|counsel|dial)',
    'l', '', 'ed|ing|ers?',
  ),
  family('defen|offen', 'c', 's', 'es?'),
  family('catalog|analog', 'ue', '', '|s'),
  family('(?:enro|fulfi|insta)l', '', 'l', 'ments?'),
  family('(?:enro|fulfi)l', '', 'l', '|s'),
  family('gr', 'e', 'a', 'y(?:s|ed|ish)?'),
  family('art', 'e', 'i', 'facts?'),
  family('s', 'c', 'k', 'eptic(?:s|al|ism)?'),
  family('alumin', 'i', '', 'um'),
  family('ag', 'e', '', 'ing'),
  family('mo', 'u', '', 'ld(?:s|ed|ing|y)?'),
  family('p|an|leuk|orthop|h', 'a', '', 'ediatric\\w*|emi[ac]|edic|esthe\\w+|emoglobin|emorrhage'),
  family('jewel', 'le', '', 'ry'),
  family('man', 'oeuvre', 'euver', '|s'),
];

/** Spellings that are British alone, though their American forms are used in Britain too. */
const ONE_WAY: Family['british'][] = [
  [/^(program)me(?=s?$)/, '$1'],
  [/^(licen)c(?=es?$)/, '$1s'],
  [/^(practi)s(?=(?:e[sd]?|ing)$)/, '$1c'],
  [/^(met)re(?=s?$)/, '$1er'],
  [/^(che)que(?=s?$)/, '$1ck'],
  [/^(t)y(?=res?$)/, '$1i'],
  [/^(judg)e(?=ments?$)/, '$1'],
];

/** The dialect that spells a lower-case word this way, and the other's spelling. */
export function variantOf(word: string): { dialect: Dialect; other: string } | undefined {
  for (const entry of FAMILIES) {
    for (const dialect of ['british', 'american'] as const) {
      const [pattern, replacement] = entry[dialect];
      if (pattern.test(word)) return { dialect, other: word.replace(pattern, replacement) };
    }
  }
  const oneWay = ONE_WAY.find(([pattern]) => pattern.test(word));
  return oneWay && { dialect: 'british', other: word.replace(...oneWay) };
}
