import type { TextRange } from '../../protocol/rewriting';
import { type Block, BREAK, type Host, splitAtBreaks } from '../block';
import { BRACED, MARKDOWN_RULES, TAG_RULES } from '../inline';
import { type Rule, rule, scan } from '../scan';

const raw = String.raw;
const INTERPOLATION = rule(raw`[$#%]?\{${BRACED}\}|\\\((?:[^()]|\([^()]*\))*\)|\$\([^()]*\)`);
/** A chatbot's labelled entity, such as `[two seats](count)`, whose words are its value. */
const ENTITY_LABEL = rule(raw`\[[^[\]]{1,200}\](?:\([^()]*\)|\{[^{}]*\}|\[\{[^[\]]*\}\])`);
export const STRING_RULES = [ENTITY_LABEL, INTERPOLATION, ...MARKDOWN_RULES, ...TAG_RULES];

const BACKSLASH_RULES = [
  rule(raw`(?:\\[nrt]|\\?\r?\n[ \t]*)+`, BREAK),
  rule(raw`\\["']`, (escape) => escape[1]),
  INTERPOLATION,
  rule(raw`\\(?:u\{\w+\}|[uUx][0-9a-fA-F]{2,8}|[^])`),
];

/** How a string holds its own quote: after a backslash, doubled, or not at all. */
export type Quoting = 'backslash' | 'doubled' | 'raw';

/** The blocks of a quoted string, given the range inside its quotes. The rules in `first` take precedence. */
export function stringBlocks(document: string, range: TextRange, quoting: Quoting, first: Rule[] = []): Block[] {
  const quote = document[range.start - 1];
  if (!readsAsProse(document.slice(range.start, range.end))) return [];
  const lineBreak = rule(raw`\r?\n[ \t]*`, BREAK);
  const syntax: Record<Quoting, [Rule[], Host['escapes']]> = {
    backslash: [BACKSLASH_RULES, { [quote]: `\\${quote}`, '\\': '\\\\' }],
    doubled: [[rule(quote + quote, quote), lineBreak], { [quote]: quote + quote }],
    raw: [[lineBreak], {}],
  };
  const [rules, escapes] = syntax[quoting];
  // Any of these could start a placeholder.
  const forbidden = new RegExp(raw`[{}$%\x60${quoting === 'raw' ? `${quote}\\\\` : ''}]`, 'g');
  const spans = scan(document, range, [...first, ...rules, ...STRING_RULES]);
  return splitAtBreaks({ ...range, spans, host: { escapes, forbidden } });
}

const QUERY_OR_COMMAND = new RegExp(
  raw`^\s*(?:(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|WITH)\s|select (?:\*|\w+,)|use (?:strict|client)|` +
    raw`(?:git|npm|npx|pip|docker|sudo|curl|cargo|rm|cd) )|&&|=>|==|;\s*\}`,
);

/** Tells a message from a key, a query, a command or a list of class names. */
export function readsAsProse(text: string): boolean {
  const tokens = text.replace(/\\[nrt]/g, ' ').trim().split(/\s+/);
  const plain = tokens.filter((token) => /^[\\"'([]*\p{L}[\p{L}'’\\]*[\\"')\].,;:!?]*$/u.test(token)).length;
  return plain >= 2 && plain >= tokens.length * 0.4 && !QUERY_OR_COMMAND.test(text);
}
