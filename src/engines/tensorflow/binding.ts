import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { LapaError, messageOf } from '../../protocol/errors';
import { namesIn } from '../../disk/files';

const PACKAGE = '@tensorflow/tfjs-node-gpu';

/** A tensor that TensorFlow holds. */
export interface Handle {
  id: number;
  shape: number[];
}

interface Attribute {
  name: string;
  type: number;
  value: number | boolean;
}

type Code = 'TF_FLOAT' | 'TF_INT32' | 'TF_ATTR_INT' | 'TF_ATTR_BOOL' | 'TF_ATTR_TYPE';

/** The part of the package's `tfjs_binding.d.ts` that we use. */
export interface Binding extends Record<Code, number> {
  createTensor(shape: readonly number[], type: number, data: Float32Array | Int32Array): number;
  deleteTensor(id: number): void;
  tensorDataSync(id: number): Float32Array | Int32Array;
  executeOp(op: string, attributes: Attribute[], ids: number[], outputs: number): Handle[];
  isUsingGpuDevice(): boolean;
  getNumOfTensors(): number;
}

export interface BindingOptions {
  runtimePath?: string;
  threads: number;
  useGpu: boolean;
}

/**
 * Loads the package's native binding alone. Its JavaScript layer is slow to load, fails on Node 23 and later, and has
 * nothing that our graph lacks. TensorFlow reads the options once, when it first loads in a process.
 */
export function loadBinding({ runtimePath, threads, useGpu }: BindingOptions): Binding {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  // Otherwise the first process takes all of the GPU's memory, and training and paraphrasing are two.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  process.env.TF_NUM_INTRAOP_THREADS = String(threads);
  process.env.TF_NUM_INTEROP_THREADS = '1';
  if (!useGpu) process.env.CUDA_VISIBLE_DEVICES = '-1';
  const load = createRequire(runtimePath ? join(resolve(runtimePath), 'index.js') : __filename);
  try {
    const builds = join(dirname(load.resolve(`${PACKAGE}/package.json`)), 'lib');
    const build = namesIn(builds).find((name) => name.startsWith('napi-v'));
    if (!build) throw new Error(`${builds} holds no native binding`);
    return load(join(builds, build, 'tfjs_binding.node')) as Binding;
  } catch (error) {
    const remedy = `Install ${PACKAGE} in ${runtimePath ?? 'a folder, and give that folder as the runtime path'}.`;
    throw new LapaError('engine', `TensorFlow could not load: ${messageOf(error).split('\n')[0]}. ${remedy}`);
  }
}
