import type { StoredPair } from '../store';
import { bareText } from '../text';
import type { Edit } from './edits';
import { FACTS_CHANGED, whyNotRewording } from './rewording';

/** A term that is swapped in this many sentences is house style. */
const MIN_SWAPS = 3;

export interface HistoryEdit extends Edit {
  file: string;
  commit: string;
}

/** The rewordings among edits that are given newest first, and the others counted by reason. */
export function selectRewordings(edits: HistoryEdit[]): { pairs: StoredPair[]; dropped: Record<string, number> } {
  const repetition = repetitionFinder();
  const verdicts = edits.map((edit) => {
    const verdict = whyNotRewording(edit);
    return typeof verdict === 'string' ? verdict : (repetition(edit) ?? verdict);
  });
  const swaps = tally(verdicts.flatMap((verdict) => (typeof verdict === 'object' ? verdict.swap : [])));
  const reasons = verdicts.map((verdict) => {
    if (typeof verdict !== 'object') return verdict;
    return swaps[verdict.swap] >= MIN_SWAPS ? undefined : FACTS_CHANGED;
  });
  return {
    pairs: edits
      .filter((_, index) => reasons[index] === undefined)
      .map(({ before, after, file, commit }) => ({ source: before.text, target: after.text, file, commit })),
    dropped: tally(reasons.filter((reason) => reason !== undefined)),
  };
}

/** Says why an edit adds nothing to the newer ones that it has been shown. */
function repetitionFinder(): (edit: Edit) => string | undefined {
  const seen = new Set<string>();
  return ({ before, after }) => {
    const [from, to] = [bareText(before.text), bareText(after.text)];
    if (seen.has(`${from} ${to}`)) return 'repeated';
    if (seen.has(`${to} ${from}`)) return 'undone later';
    seen.add(`${from} ${to}`);
    return undefined;
  };
}

function tally(values: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}
