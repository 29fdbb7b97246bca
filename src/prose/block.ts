import type { TextRange } from '../protocol/rewriting';
import { ATOM, CLOSE, OPEN, type Span } from './flat';
import { MAX_PASSAGE_CHARACTERS, refuseOver } from './limits';

/** How new text must be written where a block stands. */
export interface Host {
  /** Spellings by character. A curly quote as a key stands for a quote in that role. */
  escapes?: Record<string, string>;
  /** A global pattern for what cannot be escaped. A rewrite may not match it more often than its source. */
  forbidden?: RegExp;
}

/** A run of prose, such as a paragraph, a heading or a string, with the spans of its markup. */
export interface Block extends TextRange {
  spans: Span[];
  host: Host;
}

/** Finds the blocks of a document: at least those that touch the selection. */
export type Format = (document: string, selection: TextRange) => Block[];

/** What a span reads as when it ends one block and starts the next. */
export const BREAK = '\uE004';

/** The blocks between breaks. A break inside paired markup is protected instead. `spans` are in order. */
export function splitAtBreaks({ start, end, spans, host }: Block): Block[] {
  const blocks: Block[] = [{ start, end, spans: [], host }];
  let depth = 0;
  for (const span of spans) {
    const block = blocks.at(-1)!;
    depth += Number(span.as === OPEN) - Number(span.as === CLOSE);
    if (span.as === BREAK && depth === 0) {
      block.end = span.start;
      blocks.push({ start: span.end, end, spans: [], host });
    } else {
      block.spans.push(span.as === BREAK ? { ...span, as: ATOM } : span);
    }
  }
  return blocks.filter((block) => block.start < block.end);
}

/** Text this near to the selection is read too, so that its paragraph is seen whole. */
const MARGIN = 3_000;

export function surroundings({ start, end }: TextRange): TextRange {
  return { start: start - MARGIN, end: end + MARGIN };
}

/**
 * The part of a document around the selection that can be parsed alone. `cuts` is a global pattern: a match of its
 * group `cut` ends where parsing can start afresh, and its other matches step over code and the like.
 */
export function passageAround(document: string, selection: TextRange, cuts: RegExp): TextRange {
  const needed = surroundings(selection);
  const passage = { start: document.startsWith('\uFEFF') ? 1 : 0, end: document.length };
  for (const match of document.matchAll(cuts)) {
    if (match.groups?.cut === undefined) continue;
    const cut = match.index + match[0].length;
    if (cut <= needed.start) passage.start = cut;
    if (cut >= needed.end) {
      passage.end = cut;
      break;
    }
  }
  refuseLongPassage(passage);
  return passage;
}

export function refuseLongPassage({ start, end }: TextRange): void {
  refuseOver(MAX_PASSAGE_CHARACTERS, end - start, 'The unbroken text around the selection');
}

/** The lines of a range, without their endings. */
export function linesOf(document: string, { start, end }: TextRange): TextRange[] {
  return document.slice(start, end).split('\n').map((line) => {
    const range = { start, end: start + line.length - Number(line.endsWith('\r')) };
    start += line.length + 1;
    return range;
  });
}
