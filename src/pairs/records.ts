import type { PairRecord, PairsReport } from '../protocol/pairs';
import type { Layout } from './columns';
import { MAX_LISTED_ROWS, MAX_SENTENCE_LENGTH } from './limits';
import { cellText, isBlank, type Row } from './table';
import { tidy } from './text';

/** Turns rows into records, and accounts for all that it leaves out. */
export class RecordCollector {
  readonly records: PairRecord[] = [];
  readonly report: PairsReport;

  constructor(
    path: string,
    private readonly layout: Layout,
    dropped: Record<string, number> = {},
  ) {
    this.report = { path, rows: 0, pairs: 0, aligned: 0, dropped: { ...dropped }, rejected: [] };
  }

  add(row: Row): void {
    const { layout } = this;
    if (row.line < layout.firstLine || isBlank(row) || this.repeatsHeader(row)) return;
    this.report.rows++;
    if (row.problem) return this.reject(row, row.problem);
    if (row.cells.length > layout.width && row.cells.slice(layout.width).some(cellText)) {
      return this.reject(row, 'more cells than columns, so a separator in the text may need quotes');
    }
    const label = layout.label && cellText(row.cells[layout.label.index]);
    if (label) {
      const isParaphrase = layout.label!.scale(label);
      if (isParaphrase === undefined) return this.reject(row, 'unreadable label');
      if (!isParaphrase) return this.drop('labelled as not a paraphrase');
    }
    const sourceCell = row.cells[layout.source] ?? '';
    if (Array.isArray(sourceCell) && sourceCell.length > 1) return this.reject(row, 'more than one source');
    const targets = layout.targets.flatMap((index) => row.cells[index] ?? '').map(tidy).filter(Boolean);
    this.addRecord(row, tidy(cellText(sourceCell)), targets);
  }

  private addRecord(row: Row, source: string, offered: string[]): number | void {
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

  private drop(reason: string): void {
    this.report.dropped[reason] = (this.report.dropped[reason] ?? 0) + 1;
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
