import { diffArrays } from 'diff';
import { bareText } from '../pairs/text';
import type { StyleProfile } from '../protocol/adapters';
import type { Pair } from '../protocol/pairs';
import { isContent } from './guards/tokens';

const SAMPLE_SIZE = 4_000;
const MAX_SUBSTITUTIONS = 200;
const MAX_PHRASE_WORDS = 4;
/** Of the times that a phrase was kept or replaced by itself, the share in which one edit must have been made. */
const CONSISTENCY = 0.6;
/** The share of all its occurrences. It is lower, since an edit is not seen where its neighbours changed too. */
const COVERAGE = 0.3;
/** The share of pairs that must insert a phrase, or must differ only in case and punctuation. */
const HABIT = 0.2;

const WORD = /⟦\d+[⟧|]|[\p{L}\p{N}]+(?:['.-][\p{L}\p{N}]+)*|[%&]/gu;

type Edit = [from: string, to: string];

/** What recurs in some pairs, so that the guards can allow it. */
export function learnStyle(pairs: Pair[]): Pick<StyleProfile, 'substitutions' | 'surfaceEdits' | 'lengthRatio'> {
  const size = Math.min(pairs.length, SAMPLE_SIZE);
  const sample = Array.from({ length: size }, (_, index) => pairs[Math.floor((index * pairs.length) / size)]);
  const split = sample.map(({ source, target }) => [source, target].map(wordsOf));
  const ratios = split.map(([source, target]) => target.length / Math.max(1, source.length)).sort((a, b) => a - b);
  const surface = sample.filter(({ source, target }) => source !== target && bareText(source) === bareText(target));
  return {
    substitutions: recurringEdits(split),
    surfaceEdits: surface.length > 0 && surface.length >= HABIT * size,
    lengthRatio: ratios[size >> 1] ?? 1,
  };
}

function wordsOf(text: string): string[] {
  return text.replaceAll('’', "'").match(WORD) ?? [];
}

function recurringEdits(pairs: string[][][]): Edit[] {
  const counts = new Map<string, Map<string, number>>();
  // A pair counts once for each edit, and a repeated pair not again, so no one sentence can leave its words here.
  for (const [source, target] of new Map(pairs.map((pair) => [pair[0].join(' '), pair])).values()) {
    for (const [from, to] of new Map(editsOf(source, target))) {
      const targets = counts.get(from) ?? new Map<string, number>();
      counts.set(from, targets.set(to, (targets.get(to) ?? 0) + 1));
    }
  }
  const lines = pairs.map((pair) => pair.map((words) => ` ${words.join(' ')} `));
  const lowerLines = lines.map((pair) => pair.map((line) => line.toLowerCase()));
  const least = pairs.length > 500 ? 3 : 2;
  const candidates = [...counts].flatMap(([from, targets]) => {
    const replaced = [...targets.values()].reduce((sum, count) => sum + count);
    return [...targets].filter(([, count]) => count >= least).map(([to, count]) => ({ from, to, count, replaced }));
  });
  return candidates
    .filter(({ from, count, replaced }) => count >= (from === '' ? HABIT * pairs.length : CONSISTENCY * replaced))
    .sort((a, b) => b.count - a.count)
    .slice(0, 5 * MAX_SUBSTITUTIONS)
    .filter(({ from, to, count, replaced }) => {
      if (from === '') return true;
      const searched = from.toLowerCase() === to.toLowerCase() ? lines : lowerLines;
      const holders = searched.filter(([source]) => source.includes(` ${from} `));
      const kept = holders.filter(([, target]) => target.replaceAll(` ${to} `, ' ').includes(` ${from} `));
      return count >= CONSISTENCY * (replaced + kept.length) && count >= COVERAGE * holders.length;
    })
    .slice(0, MAX_SUBSTITUTIONS)
    .map(({ from, to }) => [from, to]);
}

/** The short edits of one pair. Words that only moved, and edits of most of the sentence, are left out. */
function editsOf(source: string[], target: string[]): Edit[] {
  const [before, after] = [source, target].map((words) => words.map((word) => word.toLowerCase()));
  const edits: Edit[] = [];
  let [from, to]: string[][] = [[], []];
  let [i, j] = [0, 0];
  const endEdit = (): void => {
    const isShort = Math.max(from.length, to.length) <= MAX_PHRASE_WORDS && from.length <= before.length / 2;
    const isMove = to.length === 0 && from.every((word) => after.includes(word));
    const isGlue = from.length === 0 && !to.some(isContent);
    if (isShort && !isMove && !isGlue) edits.push([from.join(' '), to.join(' ')]);
    // Neighbouring swaps run together in a diff.
    if (from.length > 1 && from.length === to.length) edits.push(...from.map((word, at): Edit => [word, to[at]]));
    [from, to] = [[], []];
  };
  for (const { value, added, removed } of diffArrays(before, after)) {
    if (added) to = value;
    else if (removed) from = value;
    else {
      endEdit();
      for (const index of value.keys()) {
        const [was, is] = [source[i + index], target[j + index]];
        const isFirst = i + index === 0 || j + index === 0;
        if (isFirst ? was.slice(1) !== is.slice(1) : was !== is) edits.push([was, is]);
      }
    }
    if (!added) i += value.length;
    if (!removed) j += value.length;
  }
  endEdit();
  return edits.filter((edit) => !edit.join().includes('⟦'));
}
