import type { CompareRequest, CompareResult } from './comparison';
import type { ExperimentRequest, ExperimentResult } from './experiments';
import type { ExportRequest, ExportResult } from './export';
import type { DoctorReport, ModelStatus, RuntimeOptions, WantedModel } from './models';
import type { CollectRequest, CollectResult, PairsReport, PairsRequest, PairsResult } from './pairs';
import type { ParaphraseRequest, ParaphraseResult, SentenceResult } from './rewriting';
import type { RunEvent } from './runs';
import type { FineTuneRequest, MetaTrainRequest, ResumeRequest, TrainingResult } from './training';

/** Every job, by the name under which the CLI and the extension ask for it. */
export interface Jobs {
  paraphrase: { request: ParaphraseRequest; result: ParaphraseResult };
  fineTune: { request: FineTuneRequest; result: TrainingResult };
  metaTrain: { request: MetaTrainRequest; result: TrainingResult };
  resume: { request: ResumeRequest; result: TrainingResult };
  compare: { request: CompareRequest; result: CompareResult };
  experiment: { request: ExperimentRequest; result: ExperimentResult };
  export: { request: ExportRequest; result: ExportResult };
  pairs: { request: PairsRequest; result: PairsResult };
  collect: { request: CollectRequest; result: CollectResult };
  doctor: { request: Record<string, never>; result: DoctorReport };
  /** Reads only the disk. Other jobs download what they lack without asking. */
  modelStatus: { request: { models: WantedModel[] }; result: ModelStatus[] };
  installModels: { request: { models: WantedModel[] }; result: ModelStatus[] };
  removeModels: { request: Record<string, never>; result: { freedBytes: number } };
}

export type JobName = keyof Jobs;

export type JobEvent =
  /** A `detail` goes to the extension's log, but not to a terminal. */
  | { type: 'log'; level: 'detail' | 'info' | 'warning'; message: string }
  | { type: 'progress'; stage: string; done?: number; total?: number; unit?: 'bytes' }
  | { type: 'device'; device: string }
  | { type: 'pairs'; report: PairsReport }
  /** A paraphrase job's sentences, before any has suggestions. */
  | { type: 'sentences'; sentences: SentenceResult[] }
  /** The suggestions so far for one of them. */
  | { type: 'sentence'; index: number; sentence: SentenceResult; final: boolean }
  | { type: 'run'; id: string; event: RunEvent };

/** Where a job runs. */
export interface JobEnvironment {
  /** The folder that holds `.lapa`, and against which relative paths resolve. */
  workspace: string;
  /** The installed `resources` folder, with the shipped adapters. */
  resources: string;
  runtime: RuntimeOptions;
}

export interface JobContext extends JobEnvironment {
  emit: (event: JobEvent) => void;
  /** Training answers an abort by saving a checkpoint and returning; other jobs throw `cancelled`. */
  signal: AbortSignal;
}

/** Starts a worker below the editor's priority, for training. */
export const LOW_PRIORITY_ARGUMENT = '--low-priority';

/** Those by which a terminal or a scheduler asks a process to stop. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
