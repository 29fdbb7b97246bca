import { splitSentences } from '../prose/sentences';
import { words } from '../prose/words';

/** Consecutive sentences of two versions of a text. */
export interface Alignment {
  /** False for the sentences left over between two matches, where either side may have none. */
  matched: boolean;
  before: string[];
  after: string[];
}

/** How many sentences a step takes from each side: a match, a split or a join, and a sentence without counterpart. */
const STEPS = [[1, 1], [1, 2], [2, 1], [1, 3], [3, 1], [1, 0], [0, 1]];
const MIN_SIMILARITY = 0.2;
/** A split or a join must be clearly better than a plain match, or it would absorb an unrelated neighbour. */
const COST_OF_EXTRA_SENTENCE = 0.04;

export function sentencesOf(text: string): string[] {
  return splitSentences(text).map(({ start, end }) => text.slice(start, end));
}

/** The alignment, in order, with the greatest total similarity. */
export function alignSentences(before: string[], after: string[]): Alignment[] {
  const similarity = similarityOfRuns(before, after);
  const width = after.length + 1;
  const totals = new Float64Array((before.length + 1) * width).fill(-1);
  const lastSteps = new Uint8Array(totals.length);
  totals[0] = 0;
  for (let cell = 1; cell < totals.length; cell++) {
    const [i, j] = [Math.floor(cell / width), cell % width];
    STEPS.forEach(([n, m], step) => {
      if (n > i || m > j) return;
      const gain = n && m ? similarity(i - n, i, j - m, j) - COST_OF_EXTRA_SENTENCE * (n + m - 2) : 0;
      const total = totals[cell - n * width - m] + gain;
      if (n && m && gain < MIN_SIMILARITY) return;
      if (total > totals[cell]) [totals[cell], lastSteps[cell]] = [total, step];
    });
  }

  const alignments: Alignment[] = [];
  for (let [i, j] = [before.length, after.length]; i + j > 0; ) {
    const [n, m] = STEPS[lastSteps[i * width + j]];
    const matched = n > 0 && m > 0;
    if (matched || alignments[0]?.matched !== false) alignments.unshift({ matched, before: [], after: [] });
    alignments[0].before.unshift(...before.slice(i - n, i));
    alignments[0].after.unshift(...after.slice(j - m, j));
    [i, j] = [i - n, j - m];
  }
  return alignments;
}

/** Dice's coefficient over word stems, weighted by length so that "the" and "of" count for little. */
function similarityOfRuns(
  before: string[],
  after: string[],
): (start: number, end: number, otherStart: number, otherEnd: number) => number {
  const runsOf = (sentences: string[]): ((start: number, end: number) => { stems: Set<string>; weight: number }) => {
    const stems = sentences.map((sentence) => words(sentence.toLowerCase()).map((word) => word.slice(0, 5)));
    const runs = stems.map((_, start) =>
      [1, 2, 3].map((length) => {
        const run = new Set(stems.slice(start, start + length).flat());
        return { stems: run, weight: [...run].join('').length };
      }),
    );
    return (start, end) => runs[start][end - start - 1];
  };
  const [beforeRun, afterRun] = [runsOf(before), runsOf(after)];
  return (start, end, otherStart, otherEnd) => {
    const [a, b] = [beforeRun(start, end), afterRun(otherStart, otherEnd)];
    let shared = 0;
    for (const stem of a.stems) if (b.stems.has(stem)) shared += stem.length;
    return shared && (2 * shared) / (a.weight + b.weight);
  };
}
