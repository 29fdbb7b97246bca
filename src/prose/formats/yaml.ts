import { CST, Lexer } from 'yaml';
import type { TextRange } from '../../protocol/rewriting';
import { type Block, BREAK, type Format, linesOf, surroundings } from '../block';
import { rule } from '../scan';
import { commentBlocks } from './comments';
import { CODE_LINE, paragraphsOf } from './paragraphs';
import { readsAsProse, STRING_RULES, stringBlocks } from './strings';

/** What would end a plain scalar, or make it something else. */
const NOT_PLAIN = /:(?:\s|$)|\s#|^[-?:,[\]{}#&*!|>'"%@`]/g;
const NOT_PLAIN_IN_FLOW = new RegExp(`${NOT_PLAIN.source}|[,[\\]{}]`, 'g');
/** In quotes, a single line break is a space. */
const FOLDING = [rule(String.raw`(?:\r?\n[ \t]*){2,}`, BREAK), rule(String.raw`\r?\n[ \t]*`, ' ')];
const KEY_FOLLOWS = /[ \t]*:/y;
/** Keys whose values are commands, conditions or patterns. */
const CODE_KEY = /^(?:run|(?:\w+_)?script|commands?|cmd|args|entrypoint|shell|if|when|condition|regex|query)$/;

export const yaml: Format = (document, selection) => {
  const near = surroundings(selection);
  const blocks: Block[] = [];
  const comments: TextRange[] = [];
  let offset = 0;
  let flowDepth = 0;
  let key = '';
  let scalar: 'plain' | 'block' | undefined;
  let inBlockHeader = false;
  for (const token of new Lexer().lex(document)) {
    const type = scalar ?? CST.tokenType(token);
    scalar = undefined;
    if (type === 'scalar') [scalar, inBlockHeader] = [inBlockHeader ? 'block' : 'plain', false];
    // These three are the lexer's own signals, and take no room in the document.
    if (type === 'scalar' || type === 'doc-mode' || type === 'flow-error-end') continue;
    const range = { start: offset, end: (offset += token.length) };
    if (range.start > near.end) break;
    if (type === 'block-scalar-header') inBlockHeader = true;
    if (type === 'flow-map-start' || type === 'flow-seq-start') flowDepth++;
    if (type === 'flow-map-end' || type === 'flow-seq-end') flowDepth--;
    KEY_FOLLOWS.lastIndex = offset;
    const isKey = type !== 'block' && type !== 'space' && KEY_FOLLOWS.test(document);
    if (isKey) key = token;
    if (isKey || range.end < near.start) continue;
    if (type === 'comment') comments.push(range);
    else if (!CODE_KEY.test(key)) blocks.push(...scalarBlocks(document, range, type, flowDepth > 0, near));
  }
  return [...blocks, ...commentBlocks(document, comments)];
};

function scalarBlocks(
  document: string,
  range: TextRange,
  type: string | null,
  inFlow: boolean,
  near: TextRange,
): Block[] {
  const inside = { start: range.start + 1, end: range.end - 1 };
  if (type === 'double-quoted-scalar') return stringBlocks(document, inside, 'backslash', FOLDING);
  if (type === 'single-quoted-scalar') return stringBlocks(document, inside, 'doubled', FOLDING);
  if (type === 'block') {
    const lines = linesOf(document, range).filter(({ start, end }) => end >= near.start && start <= near.end);
    return paragraphsOf(document, lines, { rules: STRING_RULES, host: {}, ignored: CODE_LINE });
  }
  if (type !== 'plain' || !readsAsProse(document.slice(range.start, range.end))) return [];
  const host = { forbidden: inFlow ? NOT_PLAIN_IN_FLOW : NOT_PLAIN };
  return paragraphsOf(document, linesOf(document, range), { rules: STRING_RULES, host, alwaysWrapped: true });
}
