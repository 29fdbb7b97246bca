import type { TextRange } from '../../protocol/rewriting';
import { type Block, type Host, splitAtBreaks } from '../block';
import { type Rule, scan } from '../scan';

export interface LineSyntax {
  rules: Rule[];
  host: Host;
  /** A label that starts a paragraph and is no part of its prose. It is matched after the indent and any bullet. */
  label?: RegExp;
  /** Lines that hold no prose. */
  ignored?: RegExp;
  /** Whether a short line that ends in no full stop still runs on into the next. */
  alwaysWrapped?: boolean;
}

/** A doc comment's tag with its type and name, or a label such as "TODO:" or "count (int):". */
export const DOC_LABEL = new RegExp(
  String.raw`^(?:[@\\](?:param|arg|tparam|property|throws|exception)(?:\[\w+\])? +(?:\{.*?\} +)?\S+(?: +-)?|` +
    String.raw`[@\\](?:returns?|brief|note|deprecated|remarks|description|summary)(?: +\{.*?\})?|` +
    String.raw`:[\w *]+:|#{1,6}|[\w*]+(?: ?\([^()]*\))?:)(?: +|$)`,
);

const BULLET = /^[ \t]*(?:> ?)*[ \t]*((?:[-*+•]|#\.|\(?\d{1,3}[.)]|\(?[a-z]\))[ \t]+(?:\[[ xX]\] )?)?/;
const FENCE = /^\s*(?:```|~~~|\\(?:end)?code\b|@(?:end)?code\b|<\/?(?:pre|code|example)>\s*$)/;
const LEADS_ON = /\b(?:the|an?|of|to|for|and|or|in|by|with|from|is|are)$/;
const WRAPPED_LINE_LENGTH = 45;

/** Lines that look like code, a command, a table or a rule. */
export const CODE_LINE = new RegExp(
  [
    String.raw`^(?:>>>|\.\.\.?|\$|@\w+)(?:\s|$)|^\||^[^\p{L}\p{N}]*$|\S {3,}\S.* {3,}\S`,
    String.raw`^(?:(?:const|let|var|mut) )*[\w.[\]$]+(?:: \S+)? [-+*/|:]?= |(?:[)\]]|=.*);$|[{(]$|^\}|^[\w.]+\(.*\)$`,
    String.raw`^(?:import [\w.]+(?: as \w+)?$|import .* from ['"]|from [\w.]+ import |#include|def \w+\(|return \S+;)`,
    String.raw`^(?:eslint|prettier|pylint|noqa|type:|go:|nolint|SPDX-|Copyright (?:\(c\)|©|\d)|-\*-|!/|#?region\b)`,
  ].join('|'),
  'u',
);

interface Line extends TextRange {
  text: string;
  /** It has a bullet or a label, or follows a line with no prose. */
  opens: boolean;
}

/** Groups lines into paragraphs. Whatever stands between two lines, such as a comment's prefix, reads as a space. */
export function paragraphsOf(document: string, ranges: TextRange[], syntax: LineSyntax): Block[] {
  const groups: Line[][] = [];
  for (const line of proseLines(document, ranges, syntax)) {
    if (line.opens) groups.push([line]);
    else groups.at(-1)!.push(line);
  }
  return groups.flatMap((group) => (syntax.alwaysWrapped ? [group] : wrappedRuns(group))).flatMap((lines) => {
    const range = { start: lines[0].start, end: lines.at(-1)!.end };
    const gaps = lines.slice(1).map((line, index) => ({ start: lines[index].end, end: line.start, as: ' ' }));
    const spans = [...gaps, ...scan(document, range, syntax.rules)].sort((a, b) => a.start - b.start);
    return splitAtBreaks({ ...range, spans, host: syntax.host });
  });
}

function proseLines(document: string, ranges: TextRange[], { label, ignored }: LineSyntax): Line[] {
  const lines: Line[] = [];
  let fenced = false;
  let opens = true;
  for (const { start, end } of ranges) {
    const whole = document.slice(start, end).trimEnd();
    const [lead, bullet] = BULLET.exec(whole)!;
    const content = whole.slice(lead.length);
    const labelLength = label?.exec(content)?.[0].length ?? 0;
    const text = content.slice(labelLength);
    const isFence = FENCE.test(whole);
    if (isFence) fenced = !fenced;
    if (fenced || isFence || text === '' || ignored?.test(text)) {
      opens = true;
      continue;
    }
    const lineEnd = start + whole.length;
    lines.push({ start: lineEnd - text.length, end: lineEnd, text, opens: opens || !!bullet || labelLength > 0 });
    opens = content.startsWith('#') && labelLength > 0;
  }
  return lines;
}

/** Tells hard-wrapped lines from lines that stand alone, such as a greeting or a list of requests. */
function wrappedRuns(lines: Line[]): Line[][] {
  const punctuated = lines.some(({ text }) => /[.!?:]["'”’)]*$/.test(text));
  const runs = [[lines[0]]];
  for (const line of lines.slice(1)) {
    const run = runs.at(-1)!;
    const previous = run.at(-1)!.text;
    const isLong = previous.length + line.text.split(' ', 1)[0].length >= WRAPPED_LINE_LENGTH;
    const readsOn = /^\P{Lu}/u.test(line.text) || LEADS_ON.test(previous) || (run.length > 1 && /\w$/.test(previous));
    if (punctuated ? isLong || readsOn : isLong && readsOn && /^\p{Lu}/u.test(run[0].text)) run.push(line);
    else runs.push([line]);
  }
  return runs;
}

/** Empties the lines of examples: those indented after an empty line, and those from `@example` to the next tag. */
export function withoutExamples(document: string, lines: TextRange[]): TextRange[] {
  const texts = lines.map(({ start, end }) => document.slice(start, end));
  const indents = texts.map((text) => text.replaceAll('\t', '    ').search(/\S/));
  // A docstring's first line stands after its quotes, so it says nothing of the margin.
  const margin = indents.slice(Number(indents[0] === 0 && !!indents[1])).reduce(
    (least, indent) => (indent < 0 ? least : Math.min(least, indent)),
    Infinity,
  );
  let indented = false;
  let tagged = false;
  let session = false;
  return lines.map((line, index) => {
    const text = texts[index].trim();
    if (text) indented = indents[index] >= margin + 4 && (indented || indents[index - 1] === -1);
    if (text.startsWith('@')) tagged = text.startsWith('@example');
    session = text.startsWith('>>>') || (session && text !== '');
    return indented || tagged || session ? { start: line.start, end: line.start } : line;
  });
}
