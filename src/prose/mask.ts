import { ASIDE, ATOM, CLOSE, type Flat, OPEN, STAND_INS } from './flat';
import { CLOSE_MARKER, openMarker, spanMarker } from './markers';

/** What a marker stands for, as the document spells it. */
export interface Markup {
  text: string;
  /** The end of paired markup, whose start is `text`. */
  close?: string;
  /** It takes no space before it. The model is shown one. */
  aside: boolean;
  /** It is an aside with no space before the next word. The model is shown one. */
  joinsNext: boolean;
}

const WORD_START = /[\p{L}\p{N}(\uE000\uE002]/u;

/** The markup of flat text, in order of appearance. */
export function markupOf(document: string, { text, offsets }: Flat): Markup[] {
  const markup: Markup[] = [];
  const open: Markup[] = [];
  for (const { 0: character, index } of text.matchAll(STAND_INS)) {
    const spelling = document.slice(offsets[index], offsets[index + 1]);
    if (character === CLOSE) {
      open.pop()!.close = spelling;
      continue;
    }
    const aside = character === ASIDE;
    const piece = { text: spelling, aside, joinsNext: aside && WORD_START.test(text.charAt(index + 1)) };
    markup.push(piece);
    if (character === OPEN) open.push(piece);
  }
  return markup;
}

/** Writes flat text with markers. `ids` numbers each piece of markup; one with no number is left as text. */
export function mask(text: string, markup: Markup[], ids: (number | undefined)[]): string {
  const closings: string[] = [];
  let next = 0;
  return text.replace(STAND_INS, (character) => {
    if (character === CLOSE) return closings.pop()!;
    const id = ids[next];
    const piece = markup[next++];
    if (character === OPEN) closings.push(id ? CLOSE_MARKER : piece.close!);
    if (!id) return piece.text;
    if (character === OPEN) return openMarker(id);
    if (character === ATOM) return spanMarker(id);
    return ` ${spanMarker(id)}${piece.joinsNext ? ' ' : ''}`;
  }).trim();
}
