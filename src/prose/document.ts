import type { TextRange } from '../protocol/rewriting';
import type { Block } from './block';
import { isEnglish } from './english';
import { ASIDE, type Flat, flatten, pairedRanges, sliceFlat } from './flat';
import { loadFormat } from './formats/load';
import * as limits from './limits';
import { withoutMarkers } from './markers';
import { markupOf, mask } from './mask';
import { protect, type Protection } from './protect';
import type { ProseSentence } from './sentence';
import { splitSentences } from './sentences';
import { words } from './words';
import { layoutOf, wrappingOf } from './wrap';

export { narrowToFocus, plainText, restore } from './restore';
export type { ProseSentence };

export interface FindOptions extends Protection {
  /** A VS Code language id. */
  language: string;
  /** Defaults to the whole text. An empty range means the sentence at that position. */
  selection?: TextRange;
}

const NO_PROSE = 'No prose is selected.';
const NOT_ENGLISH = 'Only English can be paraphrased.';
const LETTER = /\p{L}/u;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** A label in bold or italics, such as "**Note:**". */
const LABEL = /^\uE002[^\uE002\uE003]{1,40}(?::\uE003|\uE003:) /;

/** The sentences that a selection touches, in order. Throws `limit` if there is too much text. */
export async function findSentences(
  text: string,
  options: FindOptions,
): Promise<{ sentences: ProseSentence[]; notice?: string }> {
  const selection = options.selection ?? { start: 0, end: text.length };
  limits.refuseLongText(text, selection);
  const isCursor = selection.start === selection.end;
  const wanted = isCursor ? lineAt(text, selection.start) : selection;

  const format = await loadFormat(options.language);
  const touched = format(text, selection)
    .filter((block) => overlap(block, wanted))
    .sort((a, b) => a.start - b.start)
    .flatMap((block) => sentencesOf(text, block, wanted, options));
  const sentences = isCursor ? nearest(touched, selection.start) : focused(text, touched, selection);
  if (sentences.length === 0) return { sentences, notice: NO_PROSE };
  if (sentences.every(({ skipped }) => skipped === NOT_ENGLISH)) return { sentences: [], notice: NOT_ENGLISH };
  return { sentences };
}

function overlap(a: TextRange, b: TextRange): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The line at an offset, or the part of a very long line around it. */
function lineAt(text: string, offset: number): TextRange {
  const reach = limits.MAX_SENTENCE_CHARACTERS;
  const before = text.slice(Math.max(0, offset - reach), offset).split('\n').at(-1)!;
  const after = text.slice(offset, offset + reach).split('\n')[0];
  return { start: offset - before.length, end: offset + after.length };
}

function nearest(sentences: ProseSentence[], offset: number): ProseSentence[] {
  const distance = ({ start, end }: TextRange): number => Math.max(start - offset, offset - end, 0);
  return sentences.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1);
}

/** A sentence counts as selected whole if only punctuation and markup are left out of the selection. */
function focused(text: string, sentences: ProseSentence[], selection: TextRange): ProseSentence[] {
  return sentences.flatMap((sentence) => {
    const start = Math.max(sentence.start, selection.start);
    const end = Math.min(sentence.end, selection.end);
    const selected = text.slice(start, end);
    if (selected.length === sentence.source.length) return [sentence];
    if (!WORD_CHARACTER.test(selected)) return [];
    if (!WORD_CHARACTER.test(text.slice(sentence.start, start) + text.slice(end, sentence.end))) return [sentence];
    const focus = { start: end - selected.trimStart().length, end: start + selected.trimEnd().length };
    return [{ ...sentence, focus }];
  });
}

function sentencesOf(document: string, block: Block, wanted: TextRange, protection: Protection): ProseSentence[] {
  const unprotected = flatten(document, block, block.spans);
  const paragraph = protect(unprotected, protection);
  const ranges = sentenceRanges(paragraph.text, 0);
  const wrapping = wrappingOf(document, paragraph, ranges);
  const curlyQuotes = prefersCurlyQuotes(document, block);
  return ranges.flatMap((part) => {
    const range = { start: paragraph.offsets[part.start], end: paragraph.offsets[part.end] };
    if (!overlap(range, wanted)) return [];
    const flat = sliceFlat(paragraph, part);
    const markup = markupOf(document, flat);
    const masked = mask(flat.text, markup, markup.map((_, index) => index + 1));
    // Masking hides other scripts, so the language is read from the text before it.
    const readable = within(unprotected, range);
    const isForeign = !isEnglish(readable) && (!isEnglish(flat.text) || /[^\p{Script=Latin}\P{L}]/u.test(readable));
    if (!isForeign && !LETTER.test(flat.text)) return [];
    const skipped = isForeign ? NOT_ENGLISH : lengthProblem(masked);
    return [{
      ...range,
      source: document.slice(range.start, range.end),
      masked,
      ...(skipped && { skipped }),
      markup,
      flat,
      host: block.host,
      curlyQuotes,
      layout: wrapping && layoutOf(document, range, wrapping),
    }];
  });
}

function within({ text, offsets }: Flat, { start, end }: TextRange): string {
  const from = offsets.indexOf(start);
  return text.slice(from, offsets.indexOf(end, from));
}

/** The sentences of flat text, without the labels and asides around them, or the markup that holds them whole. */
function sentenceRanges(text: string, offset: number): TextRange[] {
  return splitSentences(text).flatMap(({ start, end }) => {
    while (text[start] === ASIDE || text[start] === ' ') start++;
    while (text[end - 1] === ASIDE || text[end - 1] === ' ') end--;
    const sentence = text.slice(start, end);
    const at = offset + start;
    const label = LABEL.exec(sentence)?.[0].length;
    if (label) return sentenceRanges(sentence.slice(label), at + label);
    const isWrapped = pairedRanges(sentence).some((pair) => pair.start === 0 && pair.end === sentence.length);
    if (isWrapped) return sentenceRanges(sentence.slice(1, -1), at + 1);
    return sentence ? [{ start: at, end: offset + end }] : [];
  });
}

function lengthProblem(masked: string): string | undefined {
  const count = words(masked).length;
  if (count > limits.MAX_SENTENCE_WORDS || masked.length > limits.MAX_SENTENCE_CHARACTERS) {
    const characters = limits.MAX_SENTENCE_CHARACTERS.toLocaleString('en');
    return `This sentence is too long: the limit is ${limits.MAX_SENTENCE_WORDS} words or ${characters} characters.`;
  }
  const isShort = count < limits.MIN_SENTENCE_WORDS || words(withoutMarkers(masked)).length < 2;
  return isShort ? 'This is too short to reword.' : undefined;
}

/** Whether the text near a block has more curly quotes than straight apostrophes. */
function prefersCurlyQuotes(document: string, { start, end }: TextRange): boolean {
  const near = document.slice(Math.max(0, start - 1_000), end + 1_000);
  return (near.match(/\w’\w|“/g)?.length ?? 0) > (near.match(/\w'\w/g)?.length ?? 0);
}
