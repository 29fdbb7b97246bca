// What runs where on WebGPU, from ONNX Runtime's own profile.
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadRuntime } from '../../src/engines/onnx/runtime';
import { Generator } from '../../src/models/generator';
import { beamSearch } from '../../src/rewriting/beam';
import { BackboneObjective } from '../../src/training/objective';
import { activeWeights, isolatedFolder, SMALL_ADAPTER, tinyBackbone } from '../support/tinyBackbone';
import { KINDS } from '../support/tinyModels';
import { orExcused, webGpuEngine } from './available';

const folder = isolatedFolder();
const runtime = await loadRuntime();

/** An engine that keeps every session's profile, and where the inputs of each run were. */
async function observedEngine() {
  const profiles = mkdtempSync(join(folder, 'profiles-'));
  const locations = [];
  let sessions = 0;
  async function create(model, options) {
    const profiling = { enableProfiling: true, profileFilePrefix: join(profiles, String(sessions++)) };
    const session = await runtime.InferenceSession.create(model, { ...options, ...profiling });
    return {
      inputNames: session.inputNames,
      run(inputs) {
        locations.push(Object.fromEntries(Object.entries(inputs).map(([name, { location }]) => [name, location])));
        return session.run(inputs);
      },
      release() {
        session.endProfiling();
        return session.release();
      },
    };
  }
  const nodes = () => readdirSync(profiles)
    .flatMap((name) => JSON.parse(readFileSync(join(profiles, name), 'utf8')))
    .filter(({ cat, args }) => cat === 'Node' && args.provider)
    .map(({ args }) => args);
  return { engine: await webGpuEngine({ Tensor: runtime.Tensor, InferenceSession: { create } }), nodes, locations };
}

/** Arithmetic on shapes belongs on the CPU. All that touches the model's numbers is heavy. */
function expectOnGpu(nodes) {
  const touchesFloats = (node) => [...node.input_type_shape, ...node.output_type_shape].some((type) => 'float' in type);
  const onCpu = nodes.filter((node) => node.provider === 'CPUExecutionProvider' && touchesFloats(node));
  expect([...new Set(onCpu.map((node) => node.op_name))]).toEqual([]);
  expect(nodes.some((node) => node.op_name === 'Gemm' && node.provider === 'WebGpuExecutionProvider')).toBe(true);
}

describe.each((await orExcused('WebGPU', webGpuEngine)) ? KINDS : [])('%s on WebGPU', (kind) => {
  test('no heavy node of training falls back to the CPU', async () => {
    const { backbone, examples } = await tinyBackbone(folder, kind);
    const { engine, nodes } = await observedEngine();
    const objective = new BackboneObjective(engine, backbone, SMALL_ADAPTER);
    await objective.gradient(activeWeights(objective.layout), examples.slice(0, 2));
    await objective.release();
    expectOnGpu(nodes());
  });

  test('nor one of decoding, whose adapter and encoder memory stay on the device', async () => {
    const { backbone, examples } = await tinyBackbone(folder, kind);
    const { layout } = new BackboneObjective(undefined, backbone, SMALL_ADAPTER);
    const { engine, nodes, locations } = await observedEngine();
    const generator = await Generator.compile(engine, backbone, SMALL_ADAPTER);
    const step = await generator.begin(layout.split(activeWeights(layout)), [examples[0].source]);
    await beamSearch(step, backbone.architecture, [{ width: 2, maxTokens: 3 }]);
    await generator.dispose();
    expectOnGpu(nodes());
    const steady = Object.entries(locations.at(-1)).filter(([name]) => /^(adapter|memory)\./.test(name));
    expect(new Set(steady.map(([, location]) => location))).toEqual(new Set(['gpu-buffer']));
  });
});
