import type { TextRange } from '../../protocol/rewriting';
import { BREAK } from '../block';
import { ASIDE, type Span } from '../flat';
import { ARGUMENTS, BRACED } from '../inline';
import { rule, scan } from '../scan';

// Syntax that site generators add to Markdown. It is hidden from the parser, which would read it as prose.

const raw = String.raw;
const END = '(?![^])';
const EMPTY_LINE = raw`\n[ \t\r]*\n`;
/** Any character of one paragraph. */
const INLINE = `(?:(?!${EMPTY_LINE})[^])`;
const FRONT_MATTER = raw`(?<![^\uFEFF])(?<dashes>---|\+\+\+)[ \t]*\r?\n(?![ \t\r]*\n)` +
  raw`[^]*?^(?:\k<dashes>|\.\.\.)[ \t]*$`;
const FENCED = raw`^(?<indent>[ \t]*)(?:(?:[-*+]|\d+[.)]) +)?(?<fence>\x60{3,}(?=[^\x60\n]*$)|~{3,})[^]*?` +
  raw`(?:^\k<indent>? {0,4}\k<fence>[\x60~]*[ \t]*$|${END})`;
const RAW_HTML = raw`^ {0,3}(?:<!--[^]*?-->|<(?<tag>pre|script|style|textarea)\b[^]*?</\k<tag>>)`;
const DISPLAY = raw`^[ \t>]*(?:\$\$[^$]{1,5000}\$\$|\\\[\s[^]{0,5000}?\\\])[ \t]*$|` +
  raw`^\\begin\{(?<math>\w+\*?)\}[^]{0,5000}?\\end\{\k<math>\}|` +
  raw`\{%-? ?(?<liquid>highlight|comment)\b[^]*?\{%-? ?end\k<liquid> ?-?%\}`;

export const MARKDOWN_CUTS = new RegExp(
  raw`${FRONT_MATTER}|${FENCED}|${RAW_HTML}|${DISPLAY}|(?<cut>${EMPTY_LINE}(?=[A-Za-z#])|\n(?=[-*] |1\. ))`,
  'gm',
);

/** What the parser may see as it is. */
const VISIBLE = ' ';
const JSX_TAG = raw`</?(?:[A-Za-z][\w.:-]*(?:\s(?:[^<>"'{}]|"[^"]*"|'[^']*'|\{${BRACED}\}){0,2000})?)?/?>`;
const DIRECTIVE = raw`:::.*|(?:!!!|\?\?\?\+?) .*|\[![A-Za-z]+\].*|\{%.*%\}|\{\{[<%#].*\}\}|\{:.*\}`;
const alone = (pattern: string): string => raw`(?<=^[ \t>]*)(?:${pattern})[ \t]*$`;

const CODE_RULES = [
  rule(raw`${FENCED}|${RAW_HTML}`, VISIBLE),
  rule(raw`(?<!\x60)(?<ticks>\x60+)(?!\x60)${INLINE}{1,1000}?(?<!\x60)\k<ticks>(?!\x60)`, VISIBLE),
  rule(raw`\]\([^\s()]*\)|\\[$\\\x60{<]`, VISIBLE),
];
const EXTENSION_RULES = [
  rule(FRONT_MATTER, BREAK),
  rule(DISPLAY.replace(raw`^[ \t>]*`, raw`(?=[$\\])(?<=^[ \t>]*)`), BREAK),
  rule(raw`(?=[:!?[{])${alone(DIRECTIVE)}`, BREAK),
  rule(raw`\{[#.][^{}\n]*\}[ \t]*$|\[-?@[^[\]]{1,200}\](?![([])`, ASIDE),
  rule(raw`\$\$${INLINE}{1,1000}?\$\$|\$(?![\s$])(?:(?![$\x60])${INLINE}){1,500}(?<![\s\\])\$(?!\w)|\\\(.{0,500}?\\\)`),
  rule(raw`\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|\[\[[^[\]\n]{1,200}\]\]|\\[A-Za-z]+(?=\{)${ARGUMENTS}`),
];
const MDX_RULES = [
  rule(raw`(?<=(?<![^])|${EMPTY_LINE}|(?:---|\+\+\+)\r?\n)(?:import|export)\s${INLINE}*`, BREAK),
  rule(raw`(?=[<{])${alone(raw`(?:${JSX_TAG}[ \t]*)+|\{${BRACED}\}`)}`, BREAK),
  rule(raw`(?!</?[a-z]+>)${JSX_TAG}|\{${BRACED}\}`),
];

/** The passage at the same length, with extensions blanked out or, inside a line, turned into a word. */
export function withoutExtensions(
  document: string,
  passage: TextRange,
  isMdx: boolean,
): { text: string; atoms: Span[] } {
  const rules = [...CODE_RULES, ...EXTENSION_RULES, ...(isMdx ? MDX_RULES : [])];
  const hidden = scan(document, passage, rules).filter(({ as }) => as !== VISIBLE);
  let text = '';
  for (const { start, end, as } of hidden) {
    text += document.slice(passage.start + text.length, start);
    text += document.slice(start, end).replace(/[^\r\n]/g, as === BREAK ? ' ' : 'x');
  }
  text += document.slice(passage.start + text.length, passage.end);
  return { text, atoms: hidden.filter(({ as }) => as !== BREAK) };
}
