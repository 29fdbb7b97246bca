// One suite for every engine. Whole models are held to the CPU, which test/reference holds to Python's transformers.
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { derivatives } from '../../src/graph/derivatives';
import { inOrder } from '../../src/graph/tensor';
import { Generator } from '../../src/models/generator';
import { beamSearch } from '../../src/rewriting/beam';
import { adamwStep, zeroMoments } from '../../src/training/adamw';
import { BackboneObjective } from '../../src/training/objective';
import { openSafetensors, writeSafetensors } from '../../src/weights/safetensors';
import {
  activeWeights, cpuEngine, isolatedFolder, noise, relativeError, SMALL_ADAPTER, tinyBackbone,
} from '../support/tinyBackbone';
import { KINDS } from '../support/tinyModels';
import { orExcused, tensorFlowEngine, webGpuEngine } from './available';
import { CASES, FEEDS, FROZEN } from './operations';

const folder = isolatedFolder();
await writeSafetensors(join(folder, 'w.safetensors'), FROZEN);
const weights = { file: openSafetensors(join(folder, 'w.safetensors')), preparedFolder: folder };
const cpu = await cpuEngine();
const loaded = [await orExcused('WebGPU', webGpuEngine), await orExcused('TensorFlow', tensorFlowEngine)];
const others = loaded.filter(Boolean);
const named = (engines) => engines.map((engine) => [engine.device, engine]);
/** A GPU's exponentials are less exact than a processor's. */
const TOLERANCE = 1e-4;

test('every operation has a case', () => {
  const covered = new Set(inOrder(Object.values(CASES).map(([result]) => result)).map(({ op }) => op));
  expect([...covered].sort()).toEqual(Object.keys(derivatives).sort());
});

describe.each(named([cpu, ...others]))('%s', (_, engine) => {
  test.each(Object.keys(CASES))('%s', async (name) => {
    const [result, expected] = CASES[name];
    const program = await engine.compile({ result }, { weights });
    const { shape, data } = (await program.run(FEEDS)).result;
    await program.dispose();
    expect(shape).toEqual(expected.shape);
    expect(data).toBeInstanceOf(expected.data.constructor);
    expect(relativeError(data, expected.data), `got ${data}`).toBeLessThan(TOLERANCE / 10);
  });

  test('a run sees a replaced value, and data changed under new feeds', async () => {
    const program = await engine.compile({ result: CASES.relu[0] });
    const first = async (feeds) => (await program.run(feeds)).result.data[0];
    const feeds = { x: { shape: [1, 3], data: Float32Array.of(1, 0, 0) } };
    expect([await first(feeds), await first(feeds), await first(feeds)]).toEqual([1, 1, 1]);
    feeds.x = { shape: [1, 3], data: Float32Array.of(2, 0, 0) };
    expect([await first(feeds), await first(feeds)]).toEqual([2, 2]);
    feeds.x.data[0] = 3;
    expect(await first({ ...feeds })).toBe(3);
    await expect(program.run({})).rejects.toThrow('The input x was not fed.');
    await program.dispose();
  });
});

describe.each(KINDS)('a tiny %s', (kind) => {
  let backbone, examples, expected;

  /** A training step, a second derivative, and every prediction of a short beam search. */
  async function trainAndDecode(engine) {
    const objective = new BackboneObjective(engine, backbone, SMALL_ADAPTER);
    const start = activeWeights(objective.layout);
    const first = await objective.gradient(start, examples.slice(0, 3));
    const curvature = await objective.hessianTimes(start, examples.slice(0, 2), noise(start.length, 0.1, 1));
    const trained = start.slice();
    adamwStep(trained, first.gradient, zeroMoments(start.length), 1, 1e-3);
    const { loss: lossAfter } = await objective.gradient(trained, examples.slice(0, 3));
    await objective.release();

    const generator = await Generator.compile(engine, backbone, SMALL_ADAPTER);
    const sources = examples.slice(0, 2).map(({ source }) => source);
    const step = await generator.begin(objective.layout.split(start), sources);
    const predictions = [];
    const recorded = async (extensions) => predictions[predictions.push(await step(extensions)) - 1];
    const penalty = (_before, token) => (token === backbone.architecture.endToken ? Infinity : 0);
    await beamSearch(recorded, backbone.architecture, sources.map(() => ({ width: 3, maxTokens: 6, penalty })));
    await generator.dispose();
    return { ...first, curvature, lossAfter, predictions: predictions.flat(2) };
  }

  beforeAll(async () => {
    ({ backbone, examples } = await tinyBackbone(folder, kind));
    expected = await trainAndDecode(cpu);
  });

  test('learns on the CPU', () => {
    expect(expected.lossAfter).toBeLessThan(expected.loss);
  });

  test.each(named(others))('trains and decodes on %s as on the CPU', async (_, engine) => {
    const found = await trainAndDecode(engine);
    expect(relativeError([found.loss, found.lossAfter], [expected.loss, expected.lossAfter])).toBeLessThan(TOLERANCE);
    expect(relativeError(found.gradient, expected.gradient)).toBeLessThan(TOLERANCE);
    expect(relativeError(found.curvature, expected.curvature)).toBeLessThan(TOLERANCE);
    const best = ({ predictions }) => predictions.map(({ tokens }) => tokens[0]);
    const scores = ({ predictions }) => predictions.flatMap(({ logProbabilities }) => [...logProbabilities]);
    expect(best(found)).toEqual(best(expected));
    expect(relativeError(scores(found), scores(expected))).toBeLessThan(TOLERANCE);
  });
});
