import { isNamed } from './names';
import { cellText, type Row } from './table';
import { shareOf } from './text';

/** Whether a label says "paraphrase", or undefined if it is not a label of this kind. */
type Scale = (label: string) => boolean | undefined;

export interface LabelColumn {
  index: number;
  scale: Scale;
}

const yesOrNo: Scale = (label) => {
  if (/^(?:1(?:[.,]0+)?|true|yes|y|paraphrase|duplicate)$/i.test(label)) return true;
  return /^(?:0(?:[.,]0+)?|-1|false|no|n|no[nt][ _-]?(?:paraphrase|duplicate))$/i.test(label) ? false : undefined;
};

/** `(4,6)` is four votes of six, and a tie is not a majority. */
const votes: Scale = (label) => {
  const match = /^\((\d+), ?(\d+)\)$/.exec(label);
  return match ? 2 * Number(match[1]) > Number(match[2]) : undefined;
};

/** The scale of the STS benchmark, on which 4 of 5 is "mostly equivalent". */
const similarity: Scale = (label) => (/^(?:[0-4](?:[.,]\d+)?|5(?:[.,]0+)?)$/.test(label) ? label >= '4' : undefined);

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
    const fits = (scale: Scale): boolean => shareOf(labels, (label) => scale(label) !== undefined) >= 0.8;
    // Without a name, 0 and 1 in the first two rows may only count them.
    const countsRows = !names && index === 0 && labels.every((label, row) => Number(label) === row);
    if (fits(yesOrNo) && !countsRows) return { index, scale: yesOrNo };
    if (fits(votes)) return { index, scale: votes };
    const isScore = names ? /score|similarity/i.test(names[index]) : labels.some((label) => /[.,]/.test(label));
    if (isScore && fits(similarity) && labels.some(similarity)) return { index, scale: similarity };
  }
  return undefined;
}
