export const DEFAULT_BACKBONE = 'google/flan-t5-base';
export const JUDGE_MODEL = 'cross-encoder/nli-MiniLM2-L6-H768';

export const DEVICES = ['auto', 'cpu', 'gpu', 'webgpu', 'cuda', 'dml'] as const;
export const ENGINES = ['onnx', 'tensorflow'] as const;
export const PRECISIONS = ['auto', 'float32', 'int8'] as const;

/** Where and how the models run. Every field defaults to its first choice. */
export interface RuntimeOptions {
  device?: (typeof DEVICES)[number];
  engine?: (typeof ENGINES)[number];
  precision?: (typeof PRECISIONS)[number];
  threads?: number;
  /** A folder whose `node_modules` holds TensorFlow, or an ONNX Runtime with CUDA. */
  runtimePath?: string;
}

/** A hub name or a folder. Without a commit, the pinned or cached one is meant. */
export interface WantedModel {
  name: string;
  commit?: string;
}

/** A model's state in the local cache. */
export interface ModelStatus extends WantedModel {
  installed: boolean;
  /** Absent when only the hub knows the size. */
  bytesToDownload?: number;
}

export interface DoctorReport {
  platform: string;
  node: string;
  engine: string;
  /** Such as `cpu (int8, 2 threads)`. */
  device: string;
  /** Why each device was taken or passed over. */
  reasons: string[];
  cacheFolder: string;
  models: ModelStatus[];
}
