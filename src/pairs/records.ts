import type { PairRecord, PairsReport } from '../protocol/pairs';
import type { Layout } from './columns';
import { MAX_LISTED_ROWS, MAX_SENTENCE_LENGTH } from './limits';
import { asParagraphs, pairSentences } from './paragraphs';
import { cellText, continuesSentence, isBlank, type Row } from './table';
import { shareOf, tidy } from './text';

/** Turns rows into records, and accounts for all that it leaves out. */
export class RecordCollector {
  readonly records: PairRecord[] = [];
  readonly report: PairsReport;
  private readonly holdsParagraphs: boolean;

  constructor(
    path: string,
    private readonly layout: Layout,
    dropped: Record<string, number> = {},
  ) {
    this.report = { path, rows: 0, pairs: 0, aligned: 0, dropped: { ...dropped }, rejected: [] };
    const isParagraph = (row: Row): boolean =>
      asParagraphs(this.sourceOf(row), this.targetsOf(row)[0] ?? '', 2) !== undefined;
    this.holdsParagraphs = shareOf(layout.sample, isParagraph) >= 0.5;
  }

  add(row: Row): void {
    const { layout } = this;
    if (row.line < layout.firstLine || isBlank(row) || this.repeatsHeader(row)) return;
    this.report.rows++;
    if (row.problem) return this.reject(row, row.problem);
    if (this.overflows(row)) {
      return this.reject(row, 'more cells than columns, so a separator in the text may need quotes');
    }
    const label = layout.label && cellText(row.cells[layout.label.index]);
    if (label) {
      const isParaphrase = layout.label!.scale(label);
      if (isParaphrase === undefined) return this.reject(row, 'unreadable label');
      if (!isParaphrase) return this.drop('labelled as not a paraphrase');
    }
    const sourceCell = row.cells[layout.source];
    if (Array.isArray(sourceCell) && sourceCell.length > 1) return this.reject(row, 'more than one source');
    const [source, targets] = [this.sourceOf(row), this.targetsOf(row)];
    const whole = targets.filter((target) => !this.addParagraphs(row, source, target));
    if (whole.length > 0 || targets.length === 0) this.addRecord(row, source, whole);
  }

  /** Adds the sentence pairs, or returns false if these are not paragraphs. */
  private addParagraphs(row: Row, source: string, target: string): boolean {
    const mustSplit = this.holdsParagraphs || Math.max(source.length, target.length) > MAX_SENTENCE_LENGTH;
    // Among sentences, a row of two is usually one utterance. A corpus with lists of references keeps its records.
    if (!mustSplit && Array.isArray(row.cells[this.layout.targets[0]])) return false;
    const paragraphs = asParagraphs(source, target, mustSplit ? 2 : 3);
    if (!paragraphs) return false;
    const { pairs, unmatched } = pairSentences(...paragraphs);
    if (pairs.length === 0) this.reject(row, 'the paragraphs have no sentences that correspond');
    else if (unmatched > 0) this.drop('sentence with no counterpart', unmatched);
    const countBefore = this.report.pairs;
    for (const pair of pairs) this.addRecord(row, pair.source, [pair.target]);
    this.report.aligned += this.report.pairs - countBefore;
    return true;
  }

  private addRecord(row: Row, source: string, offered: string[]): void {
    const problem = problemOf('source', source) ?? (offered.length === 0 ? 'empty target' : undefined);
    if (problem) return this.reject(row, problem);
    const targets = offered.filter((target) => {
      const targetProblem = problemOf('target', target);
      if (targetProblem) this.reject(row, targetProblem);
      else if (target === source) this.drop('target is the same as the source');
      return !targetProblem && target !== source;
    });
    if (targets.length === 0) return;
    const domain = this.layout.domain === undefined ? '' : tidy(cellText(row.cells[this.layout.domain]));
    // A filtered array keeps room to grow, which would be a third of a large file's memory.
    this.records.push(domain ? { source, targets: targets.slice(), domain } : { source, targets: targets.slice() });
    this.report.pairs += targets.length;
  }

  private sourceOf(row: Row): string {
    return tidy(cellText(row.cells[this.layout.source]));
  }

  private targetsOf(row: Row): string[] {
    return this.layout.targets.flatMap((index) => row.cells[index] ?? '').map(tidy).filter(Boolean);
  }

  /** A stray separator at the end is harmless, unless a column starts in the middle of a sentence. */
  private overflows({ cells }: Row): boolean {
    const { width } = this.layout;
    return cells.length > width && (cells.slice(width).some(cellText) || continuesSentence(cells));
  }

  /** Files that were joined end to end repeat their header. */
  private repeatsHeader({ cells }: Row): boolean {
    const { names, source, targets } = this.layout;
    return names !== undefined && cells[source] === names[source] && cells[targets[0]] === names[targets[0]];
  }

  /** Leaves out something that the user should mend. */
  private reject({ line }: Row, reason: string): void {
    this.drop(reason);
    if (this.report.rejected.length < MAX_LISTED_ROWS) this.report.rejected.push({ line, reason });
  }

  private drop(reason: string, count = 1): void {
    this.report.dropped[reason] = (this.report.dropped[reason] ?? 0) + count;
  }
}

function problemOf(side: 'source' | 'target', text: string): string | undefined {
  if (!text) return `empty ${side}`;
  if (text.length > MAX_SENTENCE_LENGTH) return `${side} longer than ${MAX_SENTENCE_LENGTH} characters`;
  if (/^#(?:N\/A|[A-Z/0]+[!?])$/.test(text)) return `spreadsheet error in place of the ${side}`;
  if (!/\p{L}/u.test(text)) return `no words in the ${side}`;
  if (/[\p{Cc}\ufffd]/u.test(text)) return `damaged characters in the ${side}`;
  return undefined;
}
