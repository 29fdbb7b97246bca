/** A list holds several targets. */
export type Cell = string | string[];

export interface Row {
  /** Where the row starts, counted from 1. */
  line: number;
  cells: Cell[];
  /** Why the row could not be parsed. */
  problem?: string;
}

/** What every format is read as. */
export interface Table {
  /** The columns' names, where the format gives them. Otherwise one of the rows may be a header. */
  names?: string[];
  /** Starts from the top on each call. */
  rows: () => Iterable<Row>;
  /** Rows that the format itself leaves out, counted by reason. */
  dropped?: Record<string, number>;
}

/** How many rows decide a file's layout. */
export const SAMPLE_SIZE = 200;
/** How far down a header is looked for. */
export const MAX_TITLE_ROWS = 20;

export function cellText(cell: Cell | undefined): string {
  return (Array.isArray(cell) ? cell.join(' | ') : (cell ?? '')).trim();
}

export function filledCount(row: Row): number {
  return row.cells.filter((cell) => cellText(cell) !== '').length;
}

export function isBlank(row: Row): boolean {
  return row.problem === undefined && row.cells.every((cell) => cellText(cell) === '');
}

/** Whether the cells look like one sentence that was cut at its commas. */
export function continuesSentence(cells: Cell[]): boolean {
  return cells.slice(1).some((cell, before) => /^ +\S/.test(String(cell)) && !/[.!?]$/.test(cellText(cells[before])));
}

/** The first rows that hold something and could be parsed. */
export function sampleOf(rows: Iterable<Row>): Row[] {
  const sample: Row[] = [];
  for (const row of rows) {
    if (row.problem === undefined && !isBlank(row) && sample.push(row) === SAMPLE_SIZE) break;
  }
  return sample;
}
