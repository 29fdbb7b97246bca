import { ASIDE, ATOM, CLOSE, collapse, type Flat, flatten, OPEN, pairedRanges, type Span, spansOf } from './flat';
import { literal } from './scan';

export interface Protection {
  /** Terms that the user locked. */
  keep?: string[];
  /** Whether the model's tokenizer gives a character back. */
  canEncode?: (character: string) => boolean;
}

const raw = String.raw;
const STRUCTURE = ASIDE + OPEN + CLOSE;
const ALPHANUMERIC = raw`\p{L}\p{M}\p{N}`;
const WORD_START = `(?<![${ALPHANUMERIC}_])`;
const NO_SPACE = raw`[^\s${STRUCTURE}]`;
const ANYTHING = `[^${STRUCTURE}]`;
/** The rest of an address or path, less the punctuation that follows it. */
const REST = raw`(?:[^\s"<>()${STRUCTURE}]|\(${NO_SPACE}{0,80}?\))*(?<![.,;:!?'])`;

/** Placeholders that take their value from their position among the others. */
export const POSITIONAL = raw`%[-+#0]?\d*(?:\.\d+)?(?:ll|[lhz])?[sdifgexXcuvqrp@](?![a-z]{2})|\{(?:[:!][^{}]*)?\}`;

const PLACEHOLDERS = [
  raw`\{\{${ANYTHING}{0,200}?\}\}+|\{%${ANYTHING}{0,200}?%\}|<%${ANYTHING}{0,200}?%>`,
  raw`[$#%]?\{(?:[^{}${STRUCTURE}]|\{[^{}${STRUCTURE}]{0,200}\}){0,300}\}`,
  raw`(?<!\d)(?:%\d+\$[\d.]*[a-z@]|%\(\w+\)[\d.]*[a-z]|%[A-Z_]{2,}%|${POSITIONAL}|%\d+|%%)`,
  raw`\$\([\w~-]+\)|\$[A-Za-z_]\w*|(?<!\w):[a-z][\w+-]*:?`,
  raw`</?[A-Za-z][^<>${STRUCTURE}]{0,80}>|\[[^[\]${STRUCTURE}]{0,60}\]`,
];
const ADDRESSES = [
  raw`${WORD_START}(?:[a-z][a-z+]{1,12}://|www\.|mailto:|[A-Z]:\\)${REST}`,
  raw`(?<![\w.+-])[\w.+-]{0,64}@\w(?:[\w./-]*\w)?|(?<![\w&])#\w[\w-]*`,
  raw`(?<![^\s("'${OPEN}])(?:~|\.{1,2})?/[\w.]${REST}`,
  // Relative paths, but not "and/or" or "km/h".
  raw`(?<![\w./-])(?:[\w-]+(?:\.[A-Za-z][\w-]*)+/|[A-Za-z][\w.-]*/(?=[\w.-]+/|[\w-]*\.\w|[\s,.]|$))${REST}`,
];
const CODE = [
  raw`${WORD_START}\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-][\d:]+)?(?<!\.))?|${WORD_START}\d+(?:\.\d+){2,}`,
  raw`(?<![^\s("'${OPEN}])(?:--?[A-Za-z][\w-]*(?:=${REST})?|\.[A-Za-z][\w.-]*(?<!\.))`,
  raw`(?<![\w.:])[A-Za-z_]\w*(?:(?:\.|::|->)\w+)*\((?!e?s\))[^()${STRUCTURE}]{0,60}\)`,
  // Dotted names, but not "e.g.", "U.S." or "Ph.D.".
  raw`(?<![\w.-])(?!(?:[A-Za-z]{1,2}\.){2}|[A-Za-z]\.[A-Za-z]\b)[A-Za-z_][\w-]*(?:(?:\.|::|->)[A-Za-z_]\w*)+`,
  raw`${WORD_START}(?:[a-z]+[A-Z]\w*|[A-Z](?:\+\+|#))`,
  // Letters with digits, but not "3rd", "1990s" or "10-minute".
  raw`[$£€]?(?<![\w-]|\d[.,:])(?!\d[\d.,:-]*(?:st|nd|rd|th|s)?(?:-[A-Za-z]+)*(?![\w-]|[.,:]\d))` +
    raw`(?=[\w-]{0,80}\d)(?=[\d.,:_-]{0,80}[A-Za-z])\w+(?:(?:-|(?<=\d)[.,:](?=\d))\w+)*`,
];
/** Characters with a meaning in some markup or in the model's input, no-break spaces, invisible ones and emoji. */
const SYMBOLS =
  raw`[[\]{}<>\\^~|*_\x60⟦⟧\p{C}\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]|[^\S ]`;

const PATTERNS = new RegExp([...PLACEHOLDERS, ...ADDRESSES, ...CODE].join('|'), 'gu');
const SYMBOL = new RegExp(`(?![${STRUCTURE}])(?:${SYMBOLS})`, 'gu');
/** Most sentences have nothing that the patterns could match. */
const SUSPECT = /[^A-Za-z ,.;?!'"-]|[a-z][A-Z]|\.\w|(?<![a-z])-/;
const WORD = new RegExp(`[${ALPHANUMERIC}${ATOM}]+`, 'gu');
const TOUCHES_PAIR = new RegExp(`[${ALPHANUMERIC}${ATOM}]`, 'u');

/** Turns everything that must come back exactly into atoms. */
export function protect(flat: Flat, { keep = [], canEncode }: Protection): Flat {
  const locked = lockedTerms(flat.text, keep);
  if (locked.length > 0 || SUSPECT.test(flat.text)) {
    flat = collapse(flat, merged([...locked, ...spansOf(flat.text, PATTERNS, ATOM)]));
    flat = collapse(flat, spansOf(flat.text, SYMBOL, ATOM));
  }
  if (canEncode) flat = collapse(flat, unencodable(flat.text, canEncode));
  if (flat.text.includes(OPEN)) {
    flat = collapse(flat, wordlessPairs(flat.text));
    flat = collapse(flat, [...spansOf(flat.text, /\uE002 /g, OPEN), ...spansOf(flat.text, / \uE003/g, CLOSE)]);
  }
  if (flat.text.includes(ASIDE)) flat = collapse(flat, spansOf(flat.text, / ?\uE001(?: ?\uE001)*/g, ASIDE));
  return flat.text.includes(ATOM) ? wholeWords(flat) : flat;
}

/** Locked terms match whole words in any case, with a plural ending or without. */
function lockedTerms(text: string, keep: string[]): Span[] {
  return keep.filter((term) => term.trim()).flatMap((term) => {
    const flat = flatten(term, { start: 0, end: term.length }, []).text.trim();
    return spansOf(text, new RegExp(`${WORD_START}${literal(flat)}(?:e?s)?(?![${ALPHANUMERIC}])`, 'giu'), ATOM);
  });
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}

function unencodable(text: string, canEncode: (character: string) => boolean): Span[] {
  const spans = spansOf(text, /[^A-Za-z0-9 \uE000-\uE003]/gu, ATOM);
  return spans.filter(({ start, end }) => !canEncode(text.slice(start, end)));
}

/** Paired markup around no words, or inside a word. */
function wordlessPairs(text: string): Span[] {
  return pairedRanges(text)
    .filter(({ start, end }) =>
      !/\p{L}/u.test(text.slice(start, end)) || TOUCHES_PAIR.test(text.charAt(start - 1) + text.charAt(end)))
    .map((range) => ({ ...range, as: ATOM }));
}

/** An atom takes in the letters and atoms that touch it, since the model could not tell where its marker ends. */
function wholeWords(flat: Flat): Flat {
  const spans = spansOf(flat.text, WORD, ATOM);
  return collapse(flat, spans.filter(({ start, end }) => flat.text.slice(start, end).includes(ATOM)));
}
