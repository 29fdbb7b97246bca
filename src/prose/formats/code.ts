import type { TextRange } from '../../protocol/rewriting';
import { type Block, type Format, refuseLongPassage, surroundings } from '../block';
import { BRACED } from '../inline';
import { blockCommentBlocks, commentBlocks } from './comments';
import { type Quoting, stringBlocks } from './strings';

const raw = String.raw;

/** A kind of token. Those with no `kind` are only stepped over. */
interface Token {
  pattern: string;
  kind?: 'line' | 'block' | Quoting;
  /** The length of the delimiter at each end. */
  delimiter?: number;
}

const line = (sign: string): Token => ({ pattern: `${sign}.*`, kind: 'line' });
const block = (open: string, close: string, delimiter = 2): Token => ({
  pattern: `${open}[^]*?${close}`, kind: 'block', delimiter,
});
const quoted = (quote: string, kind: Quoting = 'backslash', excluded = raw`\n`): Token => {
  const escape = { backslash: raw`|\\\r?[^]`, doubled: `|${quote}${quote}`, raw: '' }[kind];
  const plain = `[^${quote}${excluded}${kind === 'backslash' ? raw`\\` : ''}]`;
  return { pattern: `${quote}(?:${plain}${escape}){0,50000}${quote}`, kind, delimiter: 1 };
};
const interpolated = (quote: string, sign: string, excluded = ''): Token => ({
  pattern: raw`${quote}(?:${sign}\{${BRACED}\}|(?!${sign}\{)[^${quote}\\${excluded}]|\\[^]){0,50000}${quote}`,
  kind: 'backslash',
  delimiter: 1,
});

const C_COMMENTS = [line('//'), block(raw`/\*`, raw`\*/`)];
const HASH = line(raw`(?<![^\s;])#`);
const DOUBLE = quoted('"');
const SINGLE = quoted("'");
const CHARACTER = { pattern: raw`'(?:[^'\\\n]|\\.[^'\n]{0,8})'` };
const TEXT_BLOCK = { pattern: `"""[^]*?"""|'''[^]*?'''` };
const REGEX = { pattern: raw`/(?<=(?:[=(,:[!&|?;>~]|return|^)\s{0,40}/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/` };
const HEREDOC = { pattern: raw`<<[-~<]?['"]?(?<tag>[A-Z_]+)\b[^]*?^\s*\k<tag>\b` };
const RAW_STRING = {
  pattern: raw`\bb?r(?<hashes>#*)"[^]*?"\k<hashes>|\bR"(?<name>\w*)\([^]*?\)\k<name>"|@"(?:[^"]|"")*"`,
};

/** The tokens of each family of languages, by VS Code language ids. */
export const FAMILIES: Record<string, Token[]> = {
  'javascript javascriptreact typescript typescriptreact': [
    ...C_COMMENTS, REGEX, DOUBLE, { ...SINGLE, pattern: raw`(?<!\w)${SINGLE.pattern}` }, interpolated('`', raw`\$`),
  ],
  'c cpp csharp java swift': [...C_COMMENTS, TEXT_BLOCK, RAW_STRING, CHARACTER, DOUBLE],
  'kotlin scala groovy dart': [
    ...C_COMMENTS, TEXT_BLOCK, interpolated('"', raw`\$`, raw`\n`), interpolated("'", raw`\$`, raw`\n`),
  ],
  'objective-c objective-cpp': [...C_COMMENTS, CHARACTER, DOUBLE],
  rust: [...C_COMMENTS, RAW_STRING, CHARACTER, quoted('"', 'backslash', '')],
  go: [...C_COMMENTS, CHARACTER, DOUBLE, { pattern: '`[^`]*`' }],
  php: [...C_COMMENTS, HASH, HEREDOC, DOUBLE, SINGLE],
  'css scss less': [{ pattern: raw`url\([^)]*\)|${DOUBLE.pattern}|${SINGLE.pattern}` }, ...C_COMMENTS],
  'json jsonc jsonl': [{ pattern: raw`${DOUBLE.pattern}(?=\s*:)` }, DOUBLE, ...C_COMMENTS],
  'python julia': [
    line('#'), block('"""', '"""', 3), block("'''", "'''", 3),
    { pattern: raw`\b(?:[rRbB]|[rR][bf]|[bf][rR])(?:${DOUBLE.pattern}|${SINGLE.pattern})` }, DOUBLE, SINGLE,
  ],
  'ruby perl r': [HASH, HEREDOC, REGEX, interpolated('"', '#'), SINGLE],
  'shellscript dockerfile makefile': [HASH, HEREDOC, { pattern: raw`\\.` }, DOUBLE, quoted("'", 'raw')],
  toml: [HASH, TEXT_BLOCK, DOUBLE, quoted("'", 'raw')],
  powershell: [block('<#', '#>'), HASH, quoted('"', 'doubled'), quoted("'", 'doubled')],
  lua: [{ pattern: raw`(?:--)?\[\[[^]*?\]\]` }, line('--'), DOUBLE, SINGLE],
  haskell: [block(raw`\{-`, raw`-\}`), line('--'), CHARACTER, DOUBLE],
  sql: [line('--'), block(raw`/\*`, raw`\*/`), { pattern: DOUBLE.pattern }, quoted("'", 'doubled')],
};

/** The format of a programming language's comments and strings, if the language is known. */
export function codeFormat(language: string): Format | undefined {
  const tokens = Object.entries(FAMILIES).find(([ids]) => ids.split(' ').includes(language))?.[1];
  return tokens && ((document, selection) => codeBlocks(document, selection, tokens));
}

function codeBlocks(document: string, selection: TextRange, tokens: Token[]): Block[] {
  const near = surroundings(selection);
  const lexer = new RegExp(tokens.map(({ pattern }, index) => `(?<t${index}>${pattern})`).join('|'), 'gm');
  const blocks: Block[] = [];
  const comments: TextRange[] = [];
  for (const { 0: text, index: start, groups } of document.matchAll(lexer)) {
    const end = start + text.length;
    if (start > near.end) break;
    if (end < near.start) continue;
    const { kind, delimiter = 0 } = tokens.find((_, index) => groups![`t${index}`] !== undefined)!;
    if (!kind) continue;
    const inside = { start: start + delimiter, end: end - delimiter };
    refuseLongPassage(inside);
    if (kind === 'line') comments.push(inside);
    else if (kind === 'block') blocks.push(...blockCommentBlocks(document, inside));
    else blocks.push(...stringBlocks(document, inside, kind));
  }
  return [...blocks, ...commentBlocks(document, comments)];
}
