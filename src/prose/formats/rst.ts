import type { TextRange } from '../../protocol/rewriting';
import { BREAK, type Format, type Host, linesOf, passageAround } from '../block';
import { ASIDE } from '../flat';
import { rule } from '../scan';
import { paragraphsOf } from './paragraphs';

const raw = String.raw;
const CUTS = /(?<cut>\n[ \t\r]*\n(?=[A-Za-z]))/g;

export const RST_ROLE = rule(raw`(?::[\w.+-]+)+:\x60[^\x60]{1,500}\x60`);
export const LITERAL_BLOCK_SIGN = rule(raw`(?:\s+::|(?<=:):)(?![^])`, BREAK);
const RULES = [
  rule(raw`\x60\x60[^]{1,1000}?\x60\x60(?!\x60)`),
  RST_ROLE,
  rule(raw`\x60(?<inside>[^\x60<]{1,500}?)\s+<[^\x60>]+>\x60__`),
  // Other references are found by their text.
  rule(raw`_?\x60[^\x60]{1,500}\x60(?:__?|:[\w:-]+:)?|\|\S[^|]{0,80}\|_{0,2}|\\[^]`),
  rule(raw`\[[\w#*.-]{1,40}\]_`, ASIDE),
  rule(raw`(?<![\w*])(\*\*?)(?![\s*])(?<inside>[^*]{1,1000})(?<!\s)\1(?![\w*])`),
  LITERAL_BLOCK_SIGN,
];
const HOST: Host = {
  escapes: Object.fromEntries([...'\\*`|_'].map((character) => [character, `\\${character}`])),
  // A closing colon must stay, and no other ending may become one.
  forbidden: /(?<!:)$|::/g,
};

const PROSE_DIRECTIVES = [
  'note|warning|tip|hint|important|caution|attention|danger|error|seealso|admonition|topic|sidebar|todo|figure',
  'container|only|tab|tabs|group-tab|glossary|epigraph|version(?:added|changed|removed)|deprecated|describe|option',
  raw`envvar|(?:\w+:)?(?:function|class|method|attribute|data|exception|module|property)`,
].join('|');
const PROSE_DIRECTIVE = new RegExp(raw`^\.\. (?:${PROSE_DIRECTIVES})::`);
/** What stands before the prose of an admonition, a footnote, a field or a line block. */
const LABEL = new RegExp(
  raw`^(?:\.\. (?:note|warning|tip|hint|important|caution|attention|danger|error|seealso)::|\.\. \[[^\]]+\]|` +
    raw`:(?:param|returns?|raises?|var|ivar|keyword|yields?)\b[^:]*:|\|)(?: +|$)`,
);
const ADORNMENT = /^([^\w\s])\1{2,}$/;
const TABLE_BORDER = /^(?:=+(?: +=+)+|\+[-=+]+\+)$/;
const FIELD = /^:[^:`]+:(?: |$)/;

export const restructuredText: Format = (document, selection) => {
  const lines = linesOf(document, passageAround(document, selection, CUTS));
  const syntax = { rules: RULES, host: HOST, label: LABEL, alwaysWrapped: true };
  return paragraphsOf(document, withOnlyProse(document, lines), syntax);
};

/** Empties the lines of literal blocks, directives, comments, tables, titles and terms. */
function withOnlyProse(document: string, lines: TextRange[]): TextRange[] {
  const texts = lines.map(({ start, end }) => document.slice(start, end));
  /** Lines indented further than this are left out. */
  let opaqueBeyond = Infinity;
  let untilEmptyLine = false;
  let inSimpleTable = false;
  return lines.map((line, index) => {
    const text = texts[index].trim();
    const next = texts[index + 1] ?? '';
    const indent = texts[index].search(/\S/);
    const empty = { start: line.start, end: line.start };
    if (!text) untilEmptyLine = false;
    if (!text || indent > opaqueBeyond) return empty;
    opaqueBeyond = Infinity;

    const isBorder = TABLE_BORDER.test(text);
    if (isBorder && text.startsWith('=')) inSimpleTable = next.trim() !== '';
    untilEmptyLine ||= isBorder || text.startsWith('>>>');
    if (inSimpleTable || untilEmptyLine) return empty;

    const isLabelled = LABEL.test(text);
    if (!isLabelled && (/^(?:\.\.|__)(?: |$)/.test(text) || FIELD.test(text))) {
      if (!PROSE_DIRECTIVE.test(text)) opaqueBeyond = indent;
      return empty;
    }
    const bullet = /^(?:[-*+]|(?:\d+|#)[.)]) +/.exec(text)?.[0].length ?? 0;
    if (text.endsWith('::') && !PROSE_DIRECTIVE.test(text)) opaqueBeyond = indent + bullet;
    // A title is the target of links, and its underline must match its length.
    const isTitle = ADORNMENT.test(text) || ADORNMENT.test(next.trim());
    const isTerm = !isLabelled && bullet === 0 && next.search(/\S/) > indent;
    return isTitle || isTerm ? empty : line;
  });
}
