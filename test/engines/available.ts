// The engines that this machine can run. scripts/engines.js sets them up.
import { test } from 'vitest';
import { findTensorFlow, findVulkanDriver } from '../../scripts/engines';
import { OnnxEngine } from '../../src/engines/onnx/engine';
import { loadRuntime } from '../../src/engines/onnx/runtime';
import { selectEngine } from '../../src/engines/select';
import { exp, input } from '../../src/graph/ops';
import { messageOf } from '../../src/protocol/errors';

/** With `runtime`, a stand-in for ONNX Runtime's module. Uses the software driver if there is one. */
export async function webGpuEngine(runtime?) {
  const driver = findVulkanDriver();
  if (driver) process.env.VK_DRIVER_FILES = process.env.VK_ICD_FILENAMES = driver;
  const engine = new OnnxEngine(runtime ?? (await loadRuntime()), { provider: 'webgpu', int8: false, threads: 1 });
  await (await engine.compile({ y: exp(input('x', [1])) })).dispose();
  return engine;
}

export async function tensorFlowEngine() {
  const options = { engine: 'tensorflow', device: 'cpu', threads: 1, runtimePath: findTensorFlow() } as const;
  return (await selectEngine(options, 'training')).engine;
}

/** The engine, or undefined after a warning and a skipped test. CI on Linux must have them all, so there it fails. */
export async function orExcused<T>(name: string, load: () => Promise<T>): Promise<T | undefined> {
  try {
    return await load();
  } catch (error) {
    const message = `${name} WAS NOT TESTED, since it cannot run here (see docs/devices.md): ${messageOf(error)}`;
    if (process.env.CI && process.platform === 'linux') throw new Error(message, { cause: error });
    process.stderr.write(`\n${message}\n\n`);
    test.skip(message);
    return undefined;
  }
}
