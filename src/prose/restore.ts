import { ANY_MARKER, keepsMarkers, markersOf } from './markers';
import { POSITIONAL } from './protect';
import { literal } from './scan';
import type { ProseSentence } from './sentence';
import { sourceWords, unmask } from './unmask';
import { BLOCK_START, joinWords } from './wrap';

const IS_POSITIONAL = new RegExp(POSITIONAL);
/** A marker that touches a word or another marker would change the word, or break the markup. */
const TOUCHING = /[\p{L}\p{N}⟧](?<!⟦\d+)⟦|⟧[\p{L}\p{N}]/u;

/** The text for the sentence's range, or undefined if the rewrite cannot be written there without damage. */
export function restore(sentence: ProseSentence, maskedRewrite: string): string | undefined {
  const rewrite = withSourceArticles(sentence.masked, tidy(maskedRewrite));
  if (!rewrite || !keepsMarkers(sentence.masked, rewrite) || !keepsPositions(sentence, rewrite)) return undefined;
  if (TOUCHING.test(rewrite) && !TOUCHING.test(sentence.masked)) return undefined;
  const words = unmask(sentence, rewrite);
  if (!words) return undefined;
  const restored = joinWords(words, sourceWords(sentence), sentence.layout);
  const added = (pattern?: RegExp): boolean =>
    !!pattern && (restored.match(pattern)?.length ?? 0) > (sentence.source.match(pattern)?.length ?? 0);
  return added(sentence.host.forbidden) || added(BLOCK_START) ? undefined : restored;
}

/** Emphasis ends where a space stands just inside it. */
function tidy(masked: string): string {
  return masked.replace(/[ \t\r\n]+/g, ' ').replace(/(⟦\d+\|) | (\|⟧)/g, '$1$2').trim();
}

/** The model cannot hear how a protected span starts, so "a" or "an" before it is taken from the source. */
function withSourceArticles(source: string, rewrite: string): string {
  return rewrite.replace(/\b([Aa])n? (⟦\d+⟧)/g, (phrase, a: string, marker: string) => {
    const ending = new RegExp(`\\b[Aa](n?) ${marker}`).exec(source)?.[1];
    return ending === undefined ? phrase : `${a}${ending} ${marker}`;
  });
}

function keepsPositions({ markup }: ProseSentence, rewrite: string): boolean {
  const ids = markersOf(rewrite).map(({ id }) => id).filter((id) => IS_POSITIONAL.test(markup[id - 1].text));
  return ids.every((id, index) => index === 0 || id > ids[index - 1]);
}

/** The replacement for `focus` alone, if a restored rewrite changes nothing outside it but where lines break. */
export function narrowToFocus({ source, start, focus, layout }: ProseSentence, restored: string): string | undefined {
  if (!focus) return undefined;
  const gap = layout ? `(?: *${literal(layout.lineBreak)}| )` : ' ';
  const loosely = (text: string): string => text.split(new RegExp(gap)).map(literal).join(gap);
  const [before, after] = [source.slice(0, focus.start - start), source.slice(focus.end - start)].map(loosely);
  return new RegExp(`^${before}([^]+)${after}$`).exec(restored)?.[1];
}

const READABLE_LENGTH = 40;

/** Readable text for the meaning judge: markup is dropped, and each protected span shows the start of its text. */
export function plainText({ markup }: ProseSentence, masked: string): string {
  const readable = masked.replace(ANY_MARKER, (_, id?: string) => {
    const piece = markup[Number(id) - 1];
    if (!piece || piece.aside || piece.close !== undefined) return '';
    const bare = piece.text.replace(/<\/?\w+>(?=.)|(?<=.)<\/\w+>|\\[a-z]+(?=\{)|\]\(.*\)|[`${}[\]*\\]/g, '');
    return (bare.replace(/[\s~]+/g, ' ').trim() || piece.text).slice(0, READABLE_LENGTH);
  });
  return readable.replace(/ +(?=[ ,;:]|[.!?](?: |$))/g, '').trim();
}
