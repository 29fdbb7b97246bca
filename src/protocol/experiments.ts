import type { ScoredSystem } from './comparison';

export const SCALES = ['small', 'paper'] as const;
export type Scale = (typeof SCALES)[number];

export interface ExperimentRequest {
  /** A path, or the name of a shipped spec. */
  spec: string;
  /** The folder that holds the corpora. Defaults to the workspace. */
  data?: string;
  /** Replaces the spec's own. */
  scale?: Scale;
  /** Run only these. The report still covers all that has finished. */
  arms?: string[];
  seed?: number;
  /** List the stages, and write nothing. */
  dryRun?: boolean;
  /** The report's folder. */
  out?: string;
}

/** A stage with one seed, size and past. Arms that share it list it once. */
export interface StageSummary {
  name: string;
  arms: string[];
  seed: number;
  pairs: number;
  /** One for each choice of learning rates. */
  trials: number;
  finished: number;
  /** In one trial, unless it stops early. A pair counts each time that a gradient is taken on it. */
  pairsSeen: number;
}

/** What one arm scored with one size and seed. */
export interface ExperimentRow extends Omit<ScoredSystem, 'outputs'> {
  arm: string;
  size?: number;
  seed: number;
  loss: number;
  /** The winning trial of each stage. */
  stages: {
    name: string;
    adapter: string;
    learningRate: number;
    innerLearningRate?: number;
    validationLoss: number;
    seconds: number;
  }[];
}

/** Rows that were scored on the same sentences. */
export interface ExperimentTable {
  corpus: string;
  sentences: number;
  /** Set where sources and references were lower-cased and cut to so many words. */
  lowerCasedWords?: number;
  rows: ExperimentRow[];
  copy: Omit<ScoredSystem, 'outputs'>;
  signature: string;
  warnings: string[];
}

export interface ExperimentReport {
  folder: string;
  markdown: string;
  tables: ExperimentTable[];
  /** The names of the rows that the tables lack. */
  unfinished: string[];
}

export interface ExperimentResult {
  stages: StageSummary[];
  /** Absent in a dry run. */
  report?: ExperimentReport;
  /** Why some of the rows that were asked for cannot finish. */
  failures: string[];
}
