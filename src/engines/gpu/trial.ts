import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { input, matmul } from '../../graph/ops';
import { LapaError } from '../../protocol/errors';
import { openSafetensors, writeSafetensors } from '../../weights/safetensors';
import type { Engine, FrozenWeights, Program, Values, Workload } from '../engine';
import { causeOf } from './failures';
import { trialFeeds, trialOutputs, trialWeights } from './trialModel';

/** Why the GPU cannot be used, or the milliseconds that a step took on each device. */
export const trialResultSchema = z.union([
  z.object({ failure: z.string() }),
  z.object({ gpu: z.number(), cpu: z.number() }),
]);

export type TrialResult = z.infer<typeof trialResultSchema>;

/** The sentences in each timed step. As in real work, training's shapes vary and decoding reuses its feeds. */
const STEPS: Record<Workload, number[]> = { training: [9, 10, 11], decoding: Array<number>(9).fill(1) };
/** As a share of an output's length. It allows for the TF32 arithmetic of NVIDIA's cards. */
const TOLERANCE = 0.02;
/** Their product is 0.1 GFLOP, which is a few milliseconds' work for a small GPU. */
const PRODUCT_SIZE = 384;
const SOFTWARE = { milliseconds: 30, timesTheCpu: 5 };

/**
 * Checks a GPU's results against the CPU's, and times a step of the workload on both. A software driver would take
 * minutes over that, so it is refused at once unless it is `required`.
 */
export async function runTrial(gpu: Engine, cpu: Engine, workload: Workload, required: boolean): Promise<TrialResult> {
  const folder = await mkdtemp(join(tmpdir(), 'lapa-trial-'));
  try {
    const time = await productTime(gpu);
    const software = time > SOFTWARE.milliseconds && time > SOFTWARE.timesTheCpu * (await productTime(cpu));
    if (software && !required) return { failure: 'it is as slow as a software driver' };
    const path = join(folder, 'model.safetensors');
    await writeSafetensors(path, trialWeights(), {});
    const weights = { file: openSafetensors(path), preparedFolder: folder };
    return await compare(gpu, cpu, workload, weights, software ? [1] : STEPS[workload]);
  } catch (error) {
    // A full disk is not the GPU's fault.
    if (error instanceof LapaError) throw error;
    return { failure: causeOf(error) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function productTime(engine: Engine): Promise<number> {
  const shape = [PRODUCT_SIZE, PRODUCT_SIZE];
  const x = input('x', shape);
  const feeds = { x: { shape, data: new Float32Array(PRODUCT_SIZE ** 2).fill(1) } };
  return using(engine.compile({ product: matmul(x, x) }), (program) => medianTime(program, [feeds, feeds, feeds]));
}

async function compare(
  gpu: Engine,
  cpu: Engine,
  workload: Workload,
  weights: FrozenWeights,
  sentences: number[],
): Promise<TrialResult> {
  const outputs = trialOutputs(workload);
  const small = trialFeeds(outputs, workload, 1);
  const steps = sentences.map((count) => (count === 1 ? small : trialFeeds(outputs, workload, count)));
  const expected = await using(cpu.compile(outputs, { weights, exact: true }), (program) => program.run(small));
  const cpuTime = await using(cpu.compile(outputs, { weights }), (program) => medianTime(program, steps));
  return using(gpu.compile(outputs, { weights }), async (program) => {
    if (!agree(await program.run(small), expected)) return { failure: "its results differ from the CPU's" };
    return { gpu: await medianTime(program, steps), cpu: cpuTime };
  });
}

async function using<T>(compiling: Promise<Program>, work: (program: Program) => Promise<T>): Promise<T> {
  const program = await compiling;
  try {
    return await work(program);
  } finally {
    await program.dispose();
  }
}

function agree(found: Values, expected: Values): boolean {
  return Object.entries(expected).every(([name, { data }]) => {
    let [error, length] = [0, 0];
    data.forEach((value, index) => {
      error += (found[name].data[index] - value) ** 2;
      length += value ** 2;
    });
    return error <= TOLERANCE ** 2 * length;
  });
}

async function medianTime(program: Program, steps: Values[]): Promise<number> {
  const times = [];
  for (const feeds of steps) {
    const began = performance.now();
    await program.run(feeds);
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}
