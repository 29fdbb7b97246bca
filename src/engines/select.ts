import { availableParallelism } from 'node:os';
import type { RuntimeOptions } from '../protocol/models';
import type { Engine } from './engine';
import { OnnxEngine } from './onnx/engine';
import { loadRuntime } from './onnx/runtime';

/** A device that wins at one may lose at the other, since decoding is many small steps. */
export type Workload = 'training' | 'decoding';

export interface EngineChoice {
  engine: Engine;
  /** Why each device was taken or passed over. */
  reasons: string[];
}

export async function selectEngine(options: RuntimeOptions, _workload: Workload): Promise<EngineChoice> {
  const runtime = await loadRuntime(options.runtimePath);
  const threads = options.threads ?? availableParallelism();
  return { engine: new OnnxEngine(runtime, { provider: 'cpu', int8: options.precision !== 'float32', threads }), reasons: [] };
}
