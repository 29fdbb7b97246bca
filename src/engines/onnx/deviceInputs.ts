import type { InferenceSession, Tensor as RuntimeTensor } from 'onnxruntime-node';
import type { Value } from '../../graph/tensor';
import type { Values } from '../engine';
import type { Runtime } from './runtime';
import { OnnxWriter } from './writer';

/** Keeps on a WebGPU device the inputs that recur from run to run, such as the adapter and the encoder's memory. */
export class DeviceInputs {
  private readonly kept = new Map<Value, RuntimeTensor>();
  private previous?: { feeds: Values; values: Set<Value> };
  private uploader?: InferenceSession;

  constructor(private readonly runtime: Runtime) {}

  /** The device's copies of the named values that the last run had too. */
  async keep(feeds: Values, names: readonly string[]): Promise<ReadonlyMap<Value, RuntimeTensor>> {
    const values = new Set(names.map((name) => feeds[name]).filter((value) => value?.data instanceof Float32Array));
    const earlier = this.previous?.feeds === feeds ? this.previous.values : new Set();
    const recurring = new Set([...values].filter((value) => earlier.has(value)));
    this.previous = { feeds, values };
    this.freeAllBut(recurring);
    for (const value of recurring) {
      if (!this.kept.has(value)) this.kept.set(value, await this.upload(value));
    }
    return this.kept;
  }

  async dispose(): Promise<void> {
    this.freeAllBut(new Set());
    await this.uploader?.release();
  }

  private freeAllBut(wanted: Set<Value>): void {
    for (const [value, tensor] of this.kept) {
      if (wanted.has(value)) continue;
      tensor.dispose();
      this.kept.delete(value);
    }
  }

  /** The binding can only make a device's tensor as the output of a session. */
  private async upload({ data, shape }: Value): Promise<RuntimeTensor> {
    if (!this.uploader) {
      const writer = new OnnxWriter();
      writer.output(writer.node('Mul', [writer.input('value', 'float32'), writer.scalar(1)]), 'float32');
      this.uploader = await this.runtime.InferenceSession.create(writer.finish(), {
        executionProviders: ['webgpu'],
        preferredOutputLocation: 'gpu-buffer',
        graphOptimizationLevel: 'disabled',
        intraOpNumThreads: 1,
      });
    }
    return Object.values(await this.uploader.run({ value: new this.runtime.Tensor(data, shape) }))[0];
  }
}
