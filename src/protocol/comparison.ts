import type { PairsFile, PairsReport } from './pairs';
import type { Strength } from './rewriting';

export interface CompareRequest {
  adapters: string[];
  file: PairsFile;
  /** Score the top beam, as papers do, in place of what the user would be offered. */
  raw?: boolean;
  strength?: Strength;
  /** Use only the first records. */
  limit?: number;
}

export type Interval = [low: number, high: number];

/** Scores run from 0 to 100. */
export interface Scores {
  bleu2: number;
  bleu4: number;
  selfBleu: number;
  ibleu: number;
  rouge1: number;
  rouge2: number;
  copyRate: number;
}

export interface ScoredSystem extends Scores {
  name: string;
  /** In file order. */
  outputs: string[];
  /** 95% bootstrap intervals. */
  intervals: Record<keyof Scores, Interval>;
  /** This system's iBLEU less each other system's, with its paired 95% interval. */
  ibleuGains: { over: string; gain: number; interval: Interval }[];
}

export interface ComparedSystem extends ScoredSystem {
  /** The share of outputs that the judge passes, 0 to 100. Absent with `raw`, which loads no judge. */
  meaningKept?: number;
  millisecondsPerSentence: number;
}

export interface CompareResult {
  /** The adapters in order, then `copy`. */
  systems: ComparedSystem[];
  sources: string[];
  references: string[][];
  raw: boolean;
  /** The metric settings. */
  signature: string;
  warnings: string[];
  report: PairsReport;
}
