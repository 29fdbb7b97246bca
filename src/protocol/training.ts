import { MAX_ADAPTER_WIDTH } from './adapters';
import type { PairsFile, PairsReport } from './pairs';
import type { RunSummary, Verdict } from './runs';

/** The most that each count of a request can be. The least is 1. */
export const TRAINING_LIMITS = {
  width: MAX_ADAPTER_WIDTH,
  perLayer: 2,
  epochs: 100_000,
  batchSize: 4096,
  order: 2,
  tasks: 256,
  shots: 1024,
  innerSteps: 32,
  innerBatchSize: 1024,
  steps: 10_000_000,
};

export interface TrainingRequest {
  name: string;
  /** An adapter's name or path, or `none`. Defaults to `general` on its own backbone. */
  from?: string;
  backbone?: string;
  /** Defaults to a part of the training pairs. */
  valid?: PairsFile;
  seed?: number;
  learningRate?: number;
  /** Shape of a new adapter, so only with `from: 'none'`. */
  width?: number;
  perLayer?: 1 | 2;
  trains?: 'adapter' | 'backbone';
  /** The paper's input: lower case, 20 words, no prompt and no markers. */
  paperEncoding?: boolean;
  dataType?: 'float32' | 'int8';
  /** Where to write the adapter, in place of the workspace's adapters folder. */
  out?: string;
}

export interface FineTuneRequest extends TrainingRequest {
  file: PairsFile;
  epochs?: number;
  batchSize?: number;
  /** False leaves out the sample rewrites, the judge's calibration and the verdict. */
  assess?: boolean;
}

export interface MetaTrainRequest extends TrainingRequest {
  files: PairsFile[];
  order?: 1 | 2;
  /** Tasks in one meta-step. */
  tasks?: number;
  /** Pairs in a support set, and in a query set. */
  shots?: number;
  innerSteps?: number;
  /** Support pairs in one inner step; all of them by default. */
  innerBatchSize?: number;
  innerLearningRate?: number;
  /** `adamw` needs first order. */
  innerOptimizer?: 'sgd' | 'adamw';
  steps?: number;
  /** `domain`: a task is one file or one domain of it. `random`: a draw from all pairs, as in the paper. */
  taskForm?: 'domain' | 'random';
}

export interface ResumeRequest {
  id: string;
}

/** A stopped run is a result too, since it can be resumed. A failed one throws. */
export interface TrainingResult {
  run: RunSummary;
  reports: PairsReport[];
  adapter?: { name: string; path: string };
  validationLoss?: number;
  verdict?: Verdict;
}
