import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { findTensorFlow } from '../../scripts/engines';
import { chosenVulkanDriver, mayHaveGpu } from '../../src/engines/gpu/hardware';
import { selectEngine } from '../../src/engines/select';
import { loadBinding } from '../../src/engines/tensorflow/binding';
import { BackboneObjective } from '../../src/training/objective';
import { assetsCache } from '../../src/weights/environment';
import { activeWeights, isolatedFolder, SMALL_ADAPTER, tinyBackbone } from '../support/tinyBackbone';
import { orExcused, tensorFlowEngine, webGpuEngine } from './available';

vi.mock('../../src/engines/gpu/hardware', { spy: true });

const folder = isolatedFolder();
const select = (options) => selectEngine({ threads: 1, ...options }, 'decoding');
beforeEach(() => {
  vi.mocked(mayHaveGpu).mockReturnValue(false);
  vi.mocked(chosenVulkanDriver).mockReturnValue(undefined);
});

test('a machine with no GPU starts on the CPU, with no trial', async () => {
  const { engine, reasons } = await select({});
  expect([engine.device, ...reasons]).toEqual(['cpu (int8, 1 thread)', 'Using the CPU: this machine has no GPU.']);
  expect(existsSync(assetsCache())).toBe(false);
});

test.each([
  [{ device: 'gpu' }, 'engine', /^This machine has no GPU\. Set the device to auto or cpu\.$/],
  [{ device: 'gpu', precision: 'int8' }, 'usage', /^int8 runs only on the CPU/],
  [{ engine: 'tensorflow', precision: 'int8' }, 'usage', /^int8 runs only on the CPU/],
  [{ engine: 'tensorflow', device: 'webgpu' }, 'usage', /^TensorFlow has no webgpu device/],
  [{ engine: 'tensorflow', runtimePath: folder }, 'engine', /^TensorFlow could not load: .* Install @tensorflow\//],
  [{ runtimePath: folder }, 'engine', /^ONNX Runtime could not load .* Check the runtime path/],
])('%j is refused in one line', async (options, code, message) => {
  await expect(select(options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('CUDA is refused where the runtime cannot have it', async () => {
  vi.mocked(mayHaveGpu).mockReturnValue(true);
  await expect(select({ device: 'cuda' })).rejects.toThrow(/^cuda cannot be used: .*\. Set the device to auto or cpu/);
});

test.each(['@tensorflow', 'onnxruntime-node'])('ONNX Runtime loads with only %s in the runtime path', async (name) => {
  const runtimePath = join(folder, name);
  mkdirSync(join(runtimePath, 'node_modules'), { recursive: true });
  symlinkSync(resolve('node_modules', 'onnxruntime-node'), join(runtimePath, 'node_modules', name), 'junction');
  expect((await select({ runtimePath })).engine.device).toBe('cpu (int8, 1 thread)');
});

if (await orExcused('WebGPU', webGpuEngine)) {
  test('WebGPU passes its trial, and auto then knows the result', async () => {
    vi.mocked(mayHaveGpu).mockReturnValue(true);
    const asked = await select({ device: 'webgpu' });
    expect(asked.engine.device).toBe('webgpu (float32)');
    expect(asked.reasons[0]).toMatch(/^webgpu matches the CPU's results/);
    expect((await select({})).reasons).toContain(asked.reasons[0]);
  });
}

const tensorFlow = await orExcused('TensorFlow', tensorFlowEngine);
if (tensorFlow) {
  const runtimePath = findTensorFlow();

  test('TensorFlow with no GPU says so when one is asked for', async () => {
    await expect(select({ engine: 'tensorflow', device: 'gpu', runtimePath })).rejects.toThrow('finds no GPU');
  });

  test('TensorFlow keeps the frozen weights between runs, and frees everything in the end', async () => {
    const binding = loadBinding({ runtimePath, threads: 1, useGpu: false });
    const { backbone, examples } = await tinyBackbone(folder, 't5');
    const objective = new BackboneObjective(tensorFlow, backbone, SMALL_ADAPTER);
    const held = [];
    for (const quantity of ['gradient', 'gradient', 'loss']) {
      await objective[quantity](activeWeights(objective.layout), examples.slice(0, 2));
      held.push(binding.getNumOfTensors());
    }
    await objective.release();
    const frozen = [...backbone.weights.file.entries.keys()].filter((name) => !name.includes('norm')).length;
    expect([...held, binding.getNumOfTensors()]).toEqual([frozen, frozen, frozen, 0]);
  });
}
