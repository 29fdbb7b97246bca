import { join } from 'node:path';
import { LapaError } from '../protocol/errors';
import type { RuntimeOptions } from '../protocol/models';
import { assetsCache } from '../weights/environment';
import type { EngineChoice, Workload } from './engine';
import { chooseDevice, noGpuError, unusable } from './gpu/choose';
import { chosenVulkanDriver, machineIdentity, mayHaveGpu, platformProviders } from './gpu/hardware';
import { ProviderRecord } from './gpu/record';
import { runTrial } from './gpu/trial';
import { OnnxEngine, type GpuProvider } from './onnx/engine';
import { loadRuntime, onnxRuntimePath } from './onnx/runtime';
import { loadBinding } from './tensorflow/binding';
import { TensorFlowEngine } from './tensorflow/engine';
import { defaultThreads } from './threads';

export type { Workload };

type Settings = RuntimeOptions & Required<Pick<RuntimeOptions, 'device' | 'threads'>>;

export async function selectEngine(options: RuntimeOptions, workload: Workload): Promise<EngineChoice> {
  const settings = { ...options, device: options.device ?? 'auto', threads: options.threads ?? defaultThreads() };
  const { engine, device, precision } = settings;
  if (precision === 'int8' && (engine === 'tensorflow' || (device !== 'auto' && device !== 'cpu'))) {
    throw new LapaError('usage', 'int8 runs only on the CPU with ONNX Runtime. Set the precision to auto.');
  }
  return engine === 'tensorflow' ? onTensorFlow(settings) : onOnnxRuntime(settings, workload);
}

async function onOnnxRuntime(settings: Settings, workload: Workload): Promise<EngineChoice> {
  const { device, precision, threads } = settings;
  const runtimePath = onnxRuntimePath(settings.runtimePath);
  const runtime = await loadRuntime(runtimePath);
  const cpu = new OnnxEngine(runtime, { provider: 'cpu', int8: precision !== 'float32', threads });
  const onCpu = (why: string): EngineChoice => ({ engine: cpu, reasons: [`Using the CPU: ${why}.`] });
  if (device === 'cpu') return onCpu('it was asked for');
  if (precision === 'int8') return onCpu('int8 was asked for');
  if (device === 'auto' && !mayHaveGpu()) return onCpu('this machine has no GPU');
  if (!mayHaveGpu() && !chosenVulkanDriver()) throw noGpuError(['This machine has no GPU.']);

  const wanted = device === 'auto' || device === 'gpu' ? platformProviders() : [device];
  const obstacles = wanted.map((provider) => obstacleTo(provider, runtimePath));
  const passedOver = obstacles.flatMap((obstacle, index) => (obstacle ? [unusable(wanted[index], obstacle)] : []));
  const usable = wanted.filter((_, index) => !obstacles[index]);
  if (usable.length === 0) throw noGpuError(passedOver);

  const identity = [runtime.env.versions.node, runtimePath, cpu.device, ...machineIdentity()];
  const candidates = usable.map((name) => {
    const engine = new OnnxEngine(runtime, { provider: name, int8: false, threads });
    const record = new ProviderRecord(join(assetsCache(), 'devices'), name, identity);
    return { name, engine, record, trial: (required: boolean) => runTrial(engine, cpu, workload, required) };
  });
  const { engine, reasons } = await chooseDevice(candidates, workload, device === 'auto' ? cpu : undefined);
  return { engine, reasons: [...passedOver, ...reasons] };
}

/** What rules a provider out before any driver starts, since a failed start is slow and prints warnings. */
function obstacleTo(provider: GpuProvider, runtimePath: string | undefined): string | undefined {
  if (!platformProviders().includes(provider)) return `ONNX Runtime does not have it on ${process.platform}`;
  return provider === 'cuda' && !runtimePath ? 'it needs a runtime path to an ONNX Runtime with CUDA' : undefined;
}

/** TensorFlow places all its work on a GPU if it sees one, so there is nothing to compare. */
function onTensorFlow({ device, threads, runtimePath }: Settings): EngineChoice {
  if (device === 'webgpu' || device === 'dml') {
    throw new LapaError('usage', `TensorFlow has no ${device} device. Set the device to auto, cpu or cuda.`);
  }
  const binding = loadBinding({ runtimePath, threads, useGpu: device !== 'cpu' });
  const onGpu = binding.isUsingGpuDevice();
  if (!onGpu && device !== 'auto' && device !== 'cpu') {
    throw noGpuError(['TensorFlow finds no GPU, or lacks its CUDA libraries.']);
  }
  const reason = onGpu ? 'the GPU' : `the CPU: ${device === 'cpu' ? 'it was asked for' : 'it finds no GPU'}`;
  return { engine: new TensorFlowEngine(binding, threads), reasons: [`Using TensorFlow on ${reason}.`] };
}
