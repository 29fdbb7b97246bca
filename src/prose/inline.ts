import { ASIDE, ATOM } from './flat';
import { balanced, rule } from './scan';

// The inline syntax that several formats share.

const raw = String.raw;
export const BRACED = balanced('{', '}');
const BRACKETED = balanced('[', ']', 1);
export const ARGUMENTS = raw`\*?(?:\[${BRACKETED}\]|\{${BRACED}\})*`;
const DESTINATION = raw`(?:\(${balanced('(', ')', 1)}\)|\[[^[\]]{0,200}\])`;

const CODE_SPAN = rule(raw`(?<!\x60)(\x60+)(?!\x60)[^]{1,1000}?(?<!\x60)\1(?!\x60)`);
/** Pandoc's rule, by which "$5 and $6" is not maths. */
const DOLLAR_MATH = rule(raw`\$\$[^$]{1,2000}\$\$|\$(?![\s$])[^$]{1,500}(?<![\s\\])\$(?!\w)`);
export const BRACKET_MATH = rule(raw`\\\([^]{0,1000}?\\\)|\\\[[^]{0,2000}?\\\]`);

export const PROSE_TAGS = 'a|b|i|u|s|em|strong|span|mark|small|q|ins|del|dfn';
/** The attributes of a tag, whose quoted values may hold `>`. */
export const ATTRIBUTES = raw`(?:\s(?:[^<>"']|"[^"]*"|'[^']*'){0,2000})?`;

const ENTITIES: Record<string, string> = {
  amp: '&', quot: '"', apos: "'", lsquo: '‘', rsquo: '’', ldquo: '“', rdquo: '”', ndash: '–', mdash: '—',
  '#34': '"', '#39': "'", '#x27': "'", '#8217': '’',
};
export const ENTITY = rule(raw`&#?\w{1,32};`, (entity) => {
  const name = entity.slice(1, -1);
  return Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : ATOM;
});

export const TAG_RULES = [
  ENTITY,
  rule(raw`<!--[^]{0,2000}?-->|<sup${ATTRIBUTES}>[^]{0,500}?</sup>`, ASIDE),
  rule(raw`<(${PROSE_TAGS})${ATTRIBUTES}>(?<inside>(?:(?!<\1[\s>])[^]){1,2000}?)</\1\s*>`),
  rule(raw`<([A-Za-z][\w.:-]*)${ATTRIBUTES}>[^]{0,1000}?</\1\s*>|</?[A-Za-z][\w.:-]*${ATTRIBUTES}/?>`),
];

export const MARKDOWN_RULES = [
  CODE_SPAN,
  rule(raw`\[\^[^\]\s]{1,80}\]`, ASIDE),
  rule(raw`!\[${BRACKETED}\]${DESTINATION}`),
  rule(raw`(?<![\w\]])\[(?!\])(?<inside>${BRACKETED})\]${DESTINATION}`),
  rule(raw`(?<![\w*/])(\*{1,3}|_{1,3}|~~)(?![\s*_])` +
    raw`(?<inside>(?:\x60[^\x60]*\x60|[^\x60]){1,1000}?)(?<![\s*_/])\1(?![\w*])`),
];

const TEXT_COMMANDS = 'emph|textbf|textit|textsl|textrm|textsf|underline|enquote';
const CITATION = raw`\\(?:cite|citep|parencite|autocite|footcite|supercite)(?![A-Za-z])${ARGUMENTS}`;

export const LATEX_RULES = [
  rule(raw`~${CITATION}|\\(?:footnote|footnotemark|label|index|todo|thanks)(?![A-Za-z])${ARGUMENTS}`, ASIDE),
  rule(raw`\\(?:verb\*?|lstinline)([^A-Za-z\s{[])[^\n]*?\1`),
  rule(raw`\\(?:${TEXT_COMMANDS}|(?:href|textcolor)\{[^{}]*\})\{(?!\})(?<inside>${BRACED})\}`),
  // A tie after a common word is a space, which stays with what follows it.
  rule(raw`~(?<=\b[a-z]+~)(?=[$\\])`, ' '),
  rule(raw`\\[%&#$]`, (escape) => escape[1]),
  rule(raw`\\[A-Za-z@]+${ARGUMENTS}`),
];

/** For text of no known format, which may hold some of each. */
export const MIXED_RULES = [...MARKDOWN_RULES, DOLLAR_MATH, BRACKET_MATH, ...TAG_RULES, ...LATEX_RULES];
