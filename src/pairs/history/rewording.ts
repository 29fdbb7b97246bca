import { diffArrays, diffChars } from 'diff';
import { change, words } from '../../prose/words';
import { sentencesOf } from '../align';
import { MAX_SENTENCE_LENGTH } from '../limits';
import { bareText } from '../text';
import type { Edit, Passage } from './edits';
import { FILLER, GRAMMAR_WORDS, meaningsOf, NEGATION, QUANTITIES } from './vocabulary';

const MIN_WORDS = 5;
const MAX_CHANGE = 0.7;
const MIN_RECAST_CHANGE = 0.25;
const MAX_REPLACED_TERMS = 2;
const MAX_TYPO_LETTERS = 3;

export const FACTS_CHANGED = 'facts or content changed';

/** A rewording that stands only if the history swaps the same terms elsewhere. One alone may have changed a fact. */
export interface TermSwap {
  swap: string;
}

/** Why an edit is not a rewording, or undefined if it is one. It errs towards leaving an edit out. */
export function whyNotRewording({ before, after }: Edit): string | TermSwap | undefined {
  const [old, fresh] = [before, after].map(({ prose }) => words(prose.toLowerCase()));
  if (factsOf(before, old) !== factsOf(after, fresh)) return FACTS_CHANGED;
  if (bareText(before.prose) === bareText(after.prose)) return 'only punctuation or markup changed';
  if (!isSentence(before) || !isSentence(after)) return 'not a full sentence';
  const splitsOrJoins = sentencesOf(before.prose).length !== sentencesOf(after.prose).length;
  const places = replacements(old, fresh);
  if (!splitsOrJoins && places.every(isCorrection)) return 'typo or grammar fixed';

  if (hasOwnName(before, fresh) || hasOwnName(after, old)) return FACTS_CHANGED;
  const [stated, nowStated] = [old, fresh].map(meaningsOf);
  const lost = [...stated].filter((meaning) => !nowStated.has(meaning));
  const gained = [...nowStated].filter((meaning) => !stated.has(meaning));
  const changed = change(before.prose, after.prose);
  if (changed > MAX_CHANGE) return FACTS_CHANGED;
  if (lost.length + gained.length === 0) return undefined;
  // A writer who recasts a sentence also changes a few of its terms. One who mends a fact leaves the rest alone.
  const isRecast = changed >= MIN_RECAST_CHANGE && places.length > 1;
  const replacesFew = [lost, gained].every(({ length }) => length > 0 && length <= MAX_REPLACED_TERMS);
  if (isRecast && replacesFew) return undefined;
  return lost.length === 1 && gained.length === 1 ? { swap: `${lost[0]} > ${gained[0]}` } : FACTS_CHANGED;
}

function isSentence({ text, prose }: Passage): boolean {
  const isWhole = /^[^\p{Ll}]/u.test(text) && /[.!?:]["')]*$/.test(prose);
  return isWhole && words(prose).length >= MIN_WORDS && text.length <= MAX_SENTENCE_LENGTH;
}

/** Equal for two passages with the same protected spans, quantities and number of negations. */
function factsOf({ protectedSpans }: Passage, tokens: string[]): string {
  const exact = new Set([...protectedSpans, ...tokens.filter((word) => /\d/.test(word) || QUANTITIES.has(word))]);
  return [...[...exact].sort(), tokens.filter((word) => NEGATION.test(word)).length].join('\n');
}

/** Whether a word with a capital inside a sentence is missing from the other side. */
function hasOwnName({ prose }: Passage, otherWords: string[]): boolean {
  const names = prose.match(/(?<=[\p{L},] )(?!I\b)\p{Lu}\p{L}*/gu) ?? [];
  return names.some((name) => !otherWords.some((word) => word.startsWith(name.toLowerCase())));
}

/** Each changed place, as the words taken out and the words put in. */
function replacements(old: string[], fresh: string[]): [string[], string[]][] {
  const changes = diffArrays(old, fresh);
  return changes.flatMap(({ added, removed, value }, index): [string[], string[]][] => {
    if (removed) return [[value, changes[index + 1]?.added ? changes[index + 1].value : []]];
    return added && !changes[index - 1]?.removed ? [[[], value]] : [];
  });
}

function isCorrection([removed, added]: [string[], string[]]): boolean {
  const both = [...removed, ...added];
  if (both.length === 1) return !FILLER.test(both[0]);
  if (removed.length === 1 && added.length === 1 && both.every((word) => GRAMMAR_WORDS.has(word))) return true;
  // A contraction changes as few letters as a typo does, but it is a choice of style.
  const contracts = removed.length !== added.length && both.some((word) => word.includes("'"));
  if (removed.length === 0 || added.length === 0 || contracts || both.includes('cannot')) return false;
  const differing = diffChars(removed.join(''), added.join('')).filter((part) => part.added || part.removed);
  return differing.reduce((sum, { value }) => sum + value.length, 0) <= MAX_TYPO_LETTERS;
}
