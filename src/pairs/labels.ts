import { isNamed } from './names';
import { cellText, type Row } from './table';
import { shareOf } from './text';

/** Whether a label says "paraphrase", or undefined if it is not a label of this kind. */
type Scale = (label: string) => boolean | undefined;

export interface LabelColumn {
  index: number;
  scale: Scale;
}

function numberOf(label: string): number {
  return Number(label.normalize('NFKC').replace(',', '.'));
}

const yesOrNo: Scale = (label) => {
  if (numberOf(label) === 1 || /^(?:true|yes|y|paraphrase|duplicate)$/i.test(label)) return true;
  const isNo = /^(?:-1|false|no|n|no[nt][ _-]?(?:paraphrase|duplicate))$/i.test(label);
  return isNo || numberOf(label) === 0 ? false : undefined;
};

/** `(4,6)` is four votes of six, and a tie is not a majority. */
const votes: Scale = (label) => {
  const match = /^\((\d+), ?(\d+)\)$/.exec(label);
  return match ? 2 * Number(match[1]) > Number(match[2]) : undefined;
};

/** The scale of the STS benchmark, on which 4 of 5 is "mostly equivalent". */
const similarity: Scale = (label) => {
  const score = numberOf(label);
  return score >= 0 && score <= 5 ? score >= 4 : undefined;
};

/** The column that says which rows are paraphrases: known by its name, or by its values where there are no names. */
export function findLabelColumn(
  names: string[] | undefined,
  sample: Row[],
  candidates: number[],
): LabelColumn | undefined {
  // A label usually follows the sentences, and an id precedes them.
  for (const index of candidates.toReversed()) {
    if (names && !isNamed('label', names[index])) continue;
    const labels = sample.map((row) => cellText(row.cells[index])).filter(Boolean);
    const fits = (scale: Scale): boolean =>
      shareOf(labels, (label) => scale(label) !== undefined) > (names ? 0.5 : 0.8);
    // Without a name, 0 and 1 in the first two rows may only number them.
    const countsRows = !names && index === 0 && labels.every((label, row) => Number(label) === row);
    if (fits(yesOrNo) && !countsRows) return { index, scale: yesOrNo };
    if (fits(votes)) return { index, scale: votes };
    const isScore = names ? /score|similarity/i.test(names[index]) : labels.some((label) => /[.,]/.test(label));
    if (isScore && fits(similarity) && labels.some(similarity)) return { index, scale: similarity };
  }
  return undefined;
}
