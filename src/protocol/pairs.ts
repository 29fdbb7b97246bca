export interface Pair {
  source: string;
  target: string;
  domain?: string;
}

/** A source with all its rewrites. Training uses each target; scoring uses them all as references. */
export interface PairRecord {
  source: string;
  targets: string[];
  domain?: string;
}

/** A file of pairs, and the answers needed to read it where it is ambiguous. */
export interface PairsFile {
  path: string;
  /** A header name, or a position counted from 1. */
  sourceColumn?: string;
  targetColumn?: string;
  /** The second of two parallel text files. */
  targetPath?: string;
}

export interface RejectedRow {
  /** Counted from 1. */
  line: number;
  reason: string;
}

/** What reading a file found. */
export interface PairsReport {
  path: string;
  rows: number;
  pairs: number;
  /** Sentence pairs that came from aligning paragraphs. They are included in `pairs`. */
  aligned: number;
  /** Rows left out, counted by reason. */
  dropped: Record<string, number>;
  /** The first rows that the user should mend. */
  rejected: RejectedRow[];
}

export interface ColumnQuestion {
  columns: string[];
  preview: string[][];
}

export interface PairsRequest {
  file: PairsFile;
  /** Return the pairs themselves, not only the report. */
  list?: boolean;
}

export interface PairsResult {
  report: PairsReport;
  pairs?: Pair[];
}

export interface CollectRequest {
  /** Files or folders of the workspace's repository. Empty means all of it. */
  paths: string[];
  out: string;
}

export interface CollectResult {
  out: string;
  commits: number;
  pairs: number;
  /** Edits left out, counted by reason. */
  dropped: Record<string, number>;
}
