import type { TextRange } from '../protocol/rewriting';
import type { Flat } from './flat';

/** How a paragraph is hard-wrapped. */
export interface Wrapping {
  /** The line ending with the next line's prefix. */
  lineBreak: string;
  width: number;
}

/** Where a sentence stands in a hard-wrapped paragraph. */
export interface Layout extends Wrapping {
  /** The characters before it on its first line, and after it on its last. */
  lead: number;
  tail: number;
}

/** A word as the document spells it, with the space before it. */
export interface SpacedWord {
  gap: string;
  text: string;
}

/** At the start of a line, these would begin a list, a heading, a quote, a tag or a directive. */
export const BLOCK_START = /^(?:[-+*=>#|:]+(?: |$)|\(?(?:\d+|[a-z])[.)](?: |$)|\.\.|```|~~~|\$\$|[<@#>]|\[[^\]]*\]:)/;
/** A line this much longer than most holds something that cannot be broken, such as an address. */
const OVERLONG = 15;

/** A paragraph is hard-wrapped if a line ends inside one of its sentences. `sentences` are ranges of `flat`. */
export function wrappingOf(document: string, flat: Flat, sentences: TextRange[]): Wrapping | undefined {
  const breaks: TextRange[] = [];
  for (const { start, end } of sentences) {
    for (let index = start; index < end; index++) {
      if (flat.text[index] !== ' ') continue;
      const gap = { start: flat.offsets[index], end: flat.offsets[index + 1] };
      if (document.slice(gap.start, gap.end).includes('\n')) breaks.push(gap);
    }
  }
  if (breaks.length === 0) return undefined;
  const gap = document.slice(breaks[0].start, breaks[0].end);
  const lineBreak = gap.slice(gap.lastIndexOf('\n') - Number(gap.includes('\r\n')));
  const lengths = [...breaks.map(({ start }) => start), flat.offsets.at(-1)!].map((end) => columnOf(document, end));
  const median = lengths.toSorted((a, b) => a - b)[lengths.length >> 1];
  return { lineBreak, width: lengths.reduce((most, n) => (n > most && n <= median + OVERLONG ? n : most), 0) };
}

export function layoutOf(document: string, { start, end }: TextRange, wrapping: Wrapping): Layout {
  const tail = document.slice(end, end + wrapping.width).search(/\s*(?:\n|$)/);
  return { ...wrapping, lead: columnOf(document, start), tail };
}

function columnOf(document: string, offset: number): number {
  return offset === 0 ? 0 : offset - document.lastIndexOf('\n', offset - 1) - 1;
}

/** Joins words. The source's line breaks stay up to the first change, and lines are filled from there. */
export function joinWords(words: SpacedWord[], source: SpacedWord[], layout: Layout | undefined): string {
  let joined = '';
  let unchanged = true;
  for (const [index, { gap, text }] of words.entries()) {
    unchanged &&= text === source[index]?.text;
    if (unchanged) {
      joined += source[index].gap + text;
    } else if (layout && gap === ' ' && !BLOCK_START.test(text)) {
      const column = columnOf(joined, joined.length) + (joined.includes('\n') ? 0 : layout.lead);
      const length = text.split('\n', 1)[0].length + (index === words.length - 1 ? layout.tail : 0);
      joined += (column + 1 + length > layout.width ? layout.lineBreak : gap) + text;
    } else {
      joined += gap + text;
    }
  }
  return joined;
}
