import type { TextRange } from '../protocol/rewriting';

// In flat text, each piece of markup is one of these private-use characters.
/** A protected span that reads as a word. */
export const ATOM = '\uE000';
/** A protected span that hangs on the word before it, such as a citation, a footnote or a comment. */
export const ASIDE = '\uE001';
export const OPEN = '\uE002';
export const CLOSE = '\uE003';

/** A range that reads as one character: one of those above, or what an escape or a line break stands for. */
export interface Span extends TextRange {
  as: string;
}

/** Prose as one line with straight quotes. Character `i` is spelled from `offsets[i]` to `offsets[i + 1]`. */
export interface Flat {
  text: string;
  offsets: number[];
}

export const STAND_INS = /[\uE000-\uE003]/g;

/** Reads a range of a document. Where spans overlap, the first takes what they share. */
export function flatten(document: string, { start, end }: TextRange, spans: Span[]): Flat {
  const offsets: number[] = [];
  for (let offset = start; offset <= end; offset++) offsets.push(offset);
  const marked = collapse(
    { text: document.slice(start, end).replace(STAND_INS, ATOM), offsets },
    spans.map((span) => ({ start: span.start - start, end: span.end - start, as: span.as })),
  );
  const text = marked.text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  return collapse({ text, offsets: marked.offsets }, spansOf(text, /[ \t\r\n]{2,}|[\t\r\n]/g, ' '));
}

/** Replaces each span, given in the flat text's own positions, with its character. */
export function collapse(flat: Flat, spans: Span[]): Flat {
  if (spans.length === 0) return flat;
  const offsets: number[] = [];
  let text = '';
  let position = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.end <= position) continue;
    text += flat.text.slice(position, span.start) + span.as;
    do offsets.push(flat.offsets[position++]);
    while (position <= span.start);
    position = span.end;
  }
  return { text: text + flat.text.slice(position), offsets: offsets.concat(flat.offsets.slice(position)) };
}

export function sliceFlat(flat: Flat, { start, end }: TextRange): Flat {
  return { text: flat.text.slice(start, end), offsets: flat.offsets.slice(start, end + 1) };
}

/** A span for each match of a global pattern. `offset` is where `text` starts. */
export function spansOf(text: string, pattern: RegExp, as: string, offset = 0): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text)); ) {
    spans.push({ start: offset + match.index, end: offset + pattern.lastIndex, as });
  }
  return spans;
}

/** The range of each piece of paired markup, from its `OPEN` to after its `CLOSE`, inner ones first. */
export function pairedRanges(text: string): TextRange[] {
  const ranges: TextRange[] = [];
  const open: number[] = [];
  for (const { 0: character, index } of text.matchAll(/[\uE002\uE003]/g)) {
    if (character === OPEN) open.push(index);
    else ranges.push({ start: open.pop() ?? 0, end: index + 1 });
  }
  return ranges;
}
