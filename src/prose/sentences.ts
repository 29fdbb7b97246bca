import type { TextRange } from '../protocol/rewriting';
import { pairedRanges } from './flat';

/** Final punctuation with the quotes, brackets and markup that close after it, or an empty line. */
const ENDING = /(?<![.!?…])[.!?…]+["'”’)\]*_\uE001\uE003]*(?:(?=\s)|(?<=\uE001))|[。！？]+|\n[ \t\r]*\n/g;
const STARTS_SENTENCE = /\s*["'“‘([*_\uE002]*(?:[^\s\p{Ll},;:.)"'“‘([*_\uE002–—-]|\p{Ll}+\p{Lu})/uy;
/** Abbreviations that lead on to the next word. */
const LEADING = new RegExp(
  String.raw`(?<![\w.'’])(?:Mr|Mrs|Ms|Mx|Dr|Prof|Rev|Hon|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|St|Mt|[Ff]igs?|[Ee]qn?s?|` +
    String.raw`Sect|Thm|Refs?|[Cc]f|vs?|viz|[Ee]\.g|[Ii]\.e|a\.k\.a|w\.r\.t|approx|ca|incl|resp|esp|pp)$`,
);
/** Abbreviations and initials, which end a sentence only before a word that usually starts one. */
const DOUBTFUL = new RegExp(
  String.raw`(?<![\w.'’])(?:[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]|al|etc|Inc|Ltd|Co|Corp|Jr|Sr|Dept|Ave|Nos?|[Vv]ol|` +
    String.raw`Sec|Ch|Tab|Alg|p|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)$`,
);
/** After a word that is no abbreviation, a sentence may start in lower case. */
const WHOLE_WORD = /(?<![\w.])(?!dept|misc|govt|temp|prev|excl|appt|mins|secs|const|ibid|subsp)[a-z]{4,}$/;
const USUAL_START = new RegExp(
  String.raw`\s+(?:The|This|That|These|Those|There|Then|They|It|Its|If|In|On|For|To|As|At|An?|We|You|He|She|I|Our|` +
    String.raw`Your|But|And|So|When|While|However|Each|All|Some|See|Use|Please|Do|After|Before|Here)(?![\w.])`,
  'y',
);
/** A short quotation, parenthesis or piece of code stays whole. A long one is split like any other text. */
const ENCLOSED = /\([^()]{0,200}\)|(?<!\w)["“](?!\s)[^"“”]{0,200}["”]|`[^`\n]{0,200}`/g;

/** The sentences of plain text, without the space between them. A single line break is a space. */
export function splitSentences(text: string): TextRange[] {
  const enclosed = new Uint8Array(text.length + 1);
  for (const { start, end } of pairedRanges(text)) enclosed.fill(1, start + 1, end);
  for (const { 0: match, index } of text.matchAll(ENCLOSED)) enclosed.fill(1, index + 1, index + match.length);

  const sentences: TextRange[] = [];
  let start = 0;
  const endAt = (end: number): void => {
    const piece = text.slice(start, end);
    if (piece.trim()) sentences.push({ start: end - piece.trimStart().length, end: start + piece.trimEnd().length });
    start = end;
  };
  for (const { 0: ending, index } of text.matchAll(ENDING)) {
    const end = index + ending.length;
    if (ending[0] === '\n' || (!enclosed[end] && endsSentence(text, start, index, end))) endAt(end);
  }
  endAt(text.length);
  return sentences;
}

function endsSentence(text: string, start: number, stop: number, end: number): boolean {
  const follows = (pattern: RegExp): boolean => {
    pattern.lastIndex = end;
    return pattern.test(text);
  };
  if (/[。！？]/.test(text[stop])) return true;
  if (text.slice(stop, end) !== '.') return follows(STARTS_SENTENCE);
  const before = text.slice(Math.max(start, stop - 12), stop);
  if (!follows(STARTS_SENTENCE) && !(WHOLE_WORD.test(before) && follows(/\s+\p{Ll}/uy))) return false;
  const isListNumber = stop - start <= 12 && /^\s*\d+$/.test(before);
  if (isListNumber || LEADING.test(before)) return false;
  return !DOUBTFUL.test(before) || follows(USUAL_START);
}
