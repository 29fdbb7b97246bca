import { bareText } from '../../pairs/text';
import { keepsMarkers } from '../../prose/markers';
import { literal } from '../../prose/scan';
import type { StyleProfile } from '../../protocol/adapters';
import { contentKept, misspellings, repetition } from './content';
import { names, namesInAnyCase, numbers, units } from './facts';
import { finalStop, foreignLetters, lastWord, pairedMarkup, quotations, sentenceType, slips } from './form';
import { conditions, modals, qualifiers } from './logic';
import { negation } from './negation';
import { opposites } from './opposites';
import { roles } from './roles';
import { type Guard, read } from './tokens';
import { inventedWords, openingName, type Pieces } from './vocabulary';

/** Why a masked rewrite must not be offered, such as "changed a number", or undefined if it may be. */
export function checkRewrite(
  source: string,
  rewrite: string,
  style: StyleProfile,
  pieces: Pieces,
): string | undefined {
  if (!keepsMarkers(source, rewrite)) return 'lost or moved markup or a protected term';
  const reason = firstReason(source, rewrite, style, pieces);
  if (reason === undefined) return undefined;
  const taught = withoutTaughtEdits(source, rewrite, style);
  return taught.source === source && taught.rewrite === rewrite
    ? reason
    : firstReason(taught.source, taught.rewrite, style, pieces);
}

/** Whether two texts differ only in case and punctuation, and the adapter was not taught such edits. */
export function sameWording(a: string, b: string, style: StyleProfile): boolean {
  if (style.surfaceEdits) return a.trim() === b.trim();
  if (bareText(a) !== bareText(b)) return false;
  return style.substitutions.every(([from, to]) => {
    const [inA, inB] = [a, b].map((text) => text.match(wholeWords(to, to === to.toLowerCase()))?.length);
    return bareText(from) !== bareText(to) || inA === inB;
  });
}

function firstReason(source: string, rewrite: string, style: StyleProfile, pieces: Pieces): string | undefined {
  const guards: Guard[] = [
    pairedMarkup, numbers, units, negation, conditions, modals, opposites, roles, repetition, slips, foreignLetters,
    ...(style.surfaceEdits ? [namesInAnyCase] : [names, quotations, sentenceType, finalStop]),
    lastWord, contentKept(style.lengthRatio), qualifiers, misspellings, openingName(pieces), inventedWords(pieces),
  ];
  const [before, after] = [read(source), read(rewrite)];
  for (const guard of guards) {
    const reason = guard(before, after);
    if (reason) return reason;
  }
  return undefined;
}

function wholeWords(phrase: string, ignoreCase: boolean): RegExp {
  return new RegExp(`(?<![\\p{L}\\p{N}⟦])${literal(phrase)}(?![\\p{L}\\p{N}])`, ignoreCase ? 'giu' : 'gu');
}

/** Makes the taught edits that the rewrite shows in the source too, so that the guards see only the others. */
export function withoutTaughtEdits(
  source: string,
  rewrite: string,
  style: StyleProfile,
): { source: string; rewrite: string } {
  for (const [from, to] of style.substitutions) {
    if (!source.toLowerCase().includes(from.toLowerCase())) continue;
    const ignoreCase = from.toLowerCase() !== to.toLowerCase();
    const matches = (text: string, phrase: string): string[] => text.match(wholeWords(phrase, ignoreCase)) ?? [];
    const written = to === '' ? [''] : matches(rewrite, to);
    const isWritten = to === '' || written.length > matches(source, to).length;
    // Where the new phrase holds the old one, the old one has not been kept.
    const rest = to === '' ? rewrite : rewrite.replace(wholeWords(to, ignoreCase), '');
    if (from === '') {
      if (isWritten) rewrite = rest;
    } else if (isWritten && matches(rest, from).length < matches(source, from).length) {
      let next = 0;
      source = source.replace(wholeWords(from, ignoreCase), () => written[next++] ?? written[0]);
    }
  }
  return { source, rewrite };
}
