import type { Tensor, Value } from '../graph/tensor';
import type { SafetensorsFile } from '../weights/safetensors';

export type Values = Record<string, Value>;

/** Where a graph's frozen tensors come from. */
export interface FrozenWeights {
  file: SafetensorsFile;
  /** Keeps what an engine derives from the file, such as int8 matrices. */
  preparedFolder: string;
}

export interface CompileOptions {
  /** Needed when the graph has frozen tensors. */
  weights?: FrozenWeights;
  /** Use float32 whatever the engine's precision, as second order must. */
  exact?: boolean;
}

/** A graph that is ready to run. */
export interface Program {
  /** Feeds that the graph does not use are ignored. The event loop gets a turn in every run. */
  run(feeds: Values): Promise<Values>;
  dispose(): Promise<void>;
}

export interface Engine {
  /** Such as `cpu (int8, 2 threads)`. */
  readonly device: string;
  compile(outputs: Record<string, Tensor>, options?: CompileOptions): Promise<Program>;
}
