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
  /**
   * Feeds that the graph does not use are ignored. The event loop gets a turn in every run.
   *
   * When the same `feeds` object is run again, each `Value` that is still in it counts as unchanged, and a GPU keeps
   * its copy. So feed a new `Value` for data that was altered in place.
   */
  run(feeds: Values): Promise<Values>;
  dispose(): Promise<void>;
}

export interface Engine {
  /** Such as `cpu (int8, 2 threads)`. */
  readonly device: string;
  /** The same for an `exact` program. */
  readonly exactDevice: string;
  compile(outputs: Record<string, Tensor>, options?: CompileOptions): Promise<Program>;
}

/** A device that wins at one may lose at the other, since decoding is many small steps. */
export type Workload = 'training' | 'decoding';

export interface EngineChoice {
  engine: Engine;
  /** Why each device was taken or passed over. */
  reasons: string[];
}

export function fed(feeds: Values, name: string): Value {
  if (!feeds[name]) throw new Error(`The input ${name} was not fed.`);
  return feeds[name];
}
