import type { InferenceSession } from 'onnxruntime-node';
import type { Tensor, Value } from '../../graph/tensor';
import { fed, type CompileOptions, type Engine, type Program, type Values } from '../engine';
import { threadCount } from '../threads';
import { fasterOnCpu } from './cpu';
import { DeviceInputs } from './deviceInputs';
import { lower } from './lowering';
import type { Runtime } from './runtime';
import { stayOnWebGpu } from './webgpu';
import { ExternalWeights } from './weights';
import { OnnxWriter } from './writer';

export type GpuProvider = 'webgpu' | 'cuda' | 'dml';

export interface OnnxSettings {
  provider: 'cpu' | GpuProvider;
  /** Only on the CPU. */
  int8: boolean;
  threads: number;
}

export class OnnxEngine implements Engine {
  readonly device: string;
  readonly exactDevice: string;

  constructor(
    private readonly runtime: Runtime,
    private readonly settings: OnnxSettings,
  ) {
    const { provider, int8, threads } = settings;
    const cores = provider === 'cpu' ? `, ${threadCount(threads)}` : '';
    this.exactDevice = `${provider} (float32${cores})`;
    this.device = int8 ? `${provider} (int8${cores})` : this.exactDevice;
  }

  async compile(outputs: Record<string, Tensor>, { weights, exact }: CompileOptions = {}): Promise<Program> {
    const int8 = this.settings.int8 && !exact;
    const writer = new OnnxWriter();
    const external = weights && new ExternalWeights(weights, writer, int8);
    const tensors = Object.values(outputs);
    const names = lower(tensors, writer, {
      frozen: (weight) => external!.float(weight),
      faster: (node, lowering) => {
        const { provider } = this.settings;
        if (provider === 'cpu') return fasterOnCpu(node, lowering, int8 ? external : undefined);
        return provider === 'webgpu' ? stayOnWebGpu(node, lowering) : undefined;
      },
    });
    new Map(names.map((name, index) => [name, tensors[index].type])).forEach((type, name) => writer.output(name, type));
    await external?.prepare();
    const session = await this.runtime.InferenceSession.create(writer.finish(), this.options(int8, external?.folder));
    return this.program(session, Object.keys(outputs).map((key, index) => [key, names[index]]));
  }

  private options(int8: boolean, dataFolder: string | undefined): InferenceSession.SessionOptions {
    return {
      executionProviders: [this.settings.provider],
      intraOpNumThreads: this.settings.threads,
      // The graph is already in the form that we want, and optimizing it takes longer than a first sentence.
      graphOptimizationLevel: 'disabled',
      // Shapes change with every batch.
      enableMemPattern: false,
      // Errors are thrown, and logging them too would print them.
      logSeverityLevel: 4,
      extra: {
        session: {
          ...(dataFolder && { model_external_initializers_file_folder_path: dataFolder }),
          // Packing would copy every float32 matrix once for each use.
          disable_prepacking: int8 ? '0' : '1',
          // Or one session's idle threads would take the cores from the next.
          force_spinning_stop: '1',
          set_denormal_as_zero: '1',
        },
      },
    };
  }

  private program(session: InferenceSession, outputs: [key: string, name: string][]): Program {
    const { Tensor: RuntimeTensor } = this.runtime;
    // The Node binding has tensors on a device for this provider alone.
    const onDevice = this.settings.provider === 'webgpu' ? new DeviceInputs(this.runtime) : undefined;
    return {
      async run(feeds: Values): Promise<Values> {
        const kept = await onDevice?.keep(feeds, session.inputNames);
        const inputs: Record<string, InstanceType<typeof RuntimeTensor>> = {};
        for (const name of session.inputNames) {
          const value = fed(feeds, name);
          inputs[name] = kept?.get(value) ?? new RuntimeTensor(value.data, value.shape);
        }
        const results = await session.run(inputs);
        return Object.fromEntries(outputs.map(([key, name]) => {
          const { dims, data } = results[name];
          return [key, { shape: [...dims], data: data as Value['data'] }];
        }));
      },
      async dispose() {
        await onDevice?.dispose();
        await session.release();
      },
    };
  }
}
