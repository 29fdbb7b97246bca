import type { TextRange } from '../../protocol/rewriting';
import { type Block, BREAK, linesOf } from '../block';
import { MIXED_RULES } from '../inline';
import { rule } from '../scan';
import { CODE_LINE, DOC_LABEL, type LineSyntax, paragraphsOf, withoutExamples } from './paragraphs';
import { LITERAL_BLOCK_SIGN, RST_ROLE } from './rst';

const DOC_TAG = rule('</?(?:summary|remarks|returns|param|para|exception|value|p|li|ul|br)\\b[^<>]*>', BREAK);
const SYNTAX: LineSyntax = {
  rules: [DOC_TAG, RST_ROLE, LITERAL_BLOCK_SIGN, ...MIXED_RULES],
  // Any of these could end a comment or a docstring, or join it to the next line.
  host: { forbidden: /\*\/|\/\*|"""|'''|-\}|#>|\]\]|\\|["']$/g },
  label: DOC_LABEL,
  ignored: CODE_LINE,
};

/** The blocks of line comments, given in order with their signs. Comments in one column of adjacent lines run on. */
export function commentBlocks(document: string, comments: TextRange[]): Block[] {
  const runs: TextRange[][] = [];
  let previous = { end: 0, sign: '', standsAlone: false };
  for (const { start, end } of comments) {
    const sign = /^(?:\/\/[/!]?|#[#':]*|--[-|]*)/.exec(document.slice(start, end))![0];
    const standsAlone = /(?:^|\n)[ \t]*$/.test(document.slice(Math.max(0, start - 200), start));
    const isAdjacent = start - previous.end < 200 && /^\r?\n[ \t]*$/.test(document.slice(previous.end, start));
    if (!isAdjacent || !previous.standsAlone || sign !== previous.sign) runs.push([]);
    runs.at(-1)!.push({ start: start + sign.length, end });
    previous = { end, sign, standsAlone };
  }
  return runs.flatMap((lines) => paragraphsOf(document, withoutExamples(document, lines), SYNTAX));
}

/** The blocks of a block comment or a docstring, given the range inside its delimiters. */
export function blockCommentBlocks(document: string, inside: TextRange): Block[] {
  const lines = linesOf(document, inside);
  const stars = lines.map(({ start, end }) => /^[ \t]*[*!]+/.exec(document.slice(start, end))?.[0].length ?? 0);
  const isStarred = document[inside.start - 1] === '*';
  const bare = lines.map(({ start, end }, index) => ({ start: start + (isStarred ? stars[index] : 0), end }));
  return paragraphsOf(document, withoutExamples(document, bare), SYNTAX);
}
