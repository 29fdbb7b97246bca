import type { TextRange } from '../../protocol/rewriting';
import { type Block, BREAK, type Format, type Host, passageAround, splitAtBreaks } from '../block';
import { ATTRIBUTES, BRACKET_MATH, PROSE_TAGS, TAG_RULES } from '../inline';
import { rule, scan } from '../scan';

const raw = String.raw;
const RAW_TAGS = 'script|style|pre|textarea|svg|programlisting|codeblock|screen';
const INLINE_TAGS = `${PROSE_TAGS}|code|kbd|samp|var|tt|sub|sup|img|abbr|time|cite|math|wbr|xref|ph|xliff:g`;
const RAW_ELEMENT = raw`<(${RAW_TAGS}|SCRIPT|STYLE|PRE)[\s>][^]*?(?:</\1\s*>|(?![^]))`;
const COMMENT = raw`<!--[^]*?(?:-->|(?![^]))`;
const INSTRUCTION = raw`<\?[^]*?(?:\?>|(?![^]))|<!\[CDATA\[[^]*?\]\]>|<![A-Za-z][^>]*>`;
const OPAQUE = `${RAW_ELEMENT}|${COMMENT}|${INSTRUCTION}`;

const CUTS = new RegExp(raw`${OPAQUE}|(?<cut></(?:p|div|li|tr|string|data)>|\n\n(?=\s*<))`, 'g');
const RULES = [
  rule(OPAQUE, BREAK),
  rule(raw`</?(?!(?:${INLINE_TAGS}|${INLINE_TAGS.toUpperCase()})[\s/>])[A-Za-z][\w.:-]*${ATTRIBUTES}/?>`, BREAK),
  rule(raw`\{%[^]{0,500}?%\}|\{[#:/][^{}]{0,500}\}`, BREAK),
  rule(raw`\{\{[^]{0,500}?\}\}`),
  BRACKET_MATH,
  ...TAG_RULES,
];
const HOST: Host = { escapes: { '&': '&amp;', '<': '&lt;', '>': '&gt;' }, forbidden: /[{}]/g };

export function htmlBlocks(document: string, range: TextRange): Block[] {
  return splitAtBreaks({ ...range, spans: scan(document, range, RULES), host: HOST });
}

export const html: Format = (document, selection) => htmlBlocks(document, passageAround(document, selection, CUTS));
