import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { openSafetensors, writeSafetensors } from '../../weights/safetensors';
import type { Engine, Program, Values, Workload } from '../engine';
import { causeOf } from './failures';
import { trialFeeds, trialOutputs, trialWeights } from './trialModel';

export const trialResultSchema = z.union([
  z.object({ failure: z.string() }),
  /** Milliseconds for a step. `partial` means that the GPU was given up on after a small part of one. */
  z.object({ gpu: z.number(), cpu: z.number(), partial: z.boolean() }),
]);

export type TrialResult = z.infer<typeof trialResultSchema>;

/** The sentences in each timed step. As in real training, no two batches have one shape. */
const STEPS: Record<Workload, number[]> = { training: [9, 10, 11], decoding: Array<number>(9).fill(1) };
/** As a share of an output's length. It allows for the TF32 arithmetic of NVIDIA's cards. */
const TOLERANCE = 0.02;
const HOPELESSLY_SLOWER = 3;

/** Checks a GPU's results against the CPU's, and times a step of the workload on both. */
export async function runTrial(gpu: Engine, cpu: Engine, workload: Workload): Promise<TrialResult> {
  const folder = await mkdtemp(join(tmpdir(), 'lapa-trial-'));
  const programs: Program[] = [];
  try {
    const path = join(folder, 'model.safetensors');
    await writeSafetensors(path, trialWeights(), {});
    const weights = { file: openSafetensors(path), preparedFolder: folder };
    const outputs = trialOutputs(workload);
    const compile = async (engine: Engine, exact = false): Promise<Program> =>
      programs[programs.push(await engine.compile(outputs, { weights, exact })) - 1];
    const small = trialFeeds(outputs, workload, 1);
    const expected = await (await compile(cpu, true)).run(small);
    const onCpu = await compile(cpu);
    const steps = STEPS[workload].map((sentences) => (sentences === 1 ? small : trialFeeds(outputs, workload, sentences)));
    try {
      const onGpu = await compile(gpu);
      if (!agree(await onGpu.run(small), expected)) return { failure: "its results differ from the CPU's" };
      const [part, cpuTime] = [await medianTime(onGpu, [small]), await medianTime(onCpu, steps)];
      // A software driver could take minutes over whole batches.
      const partial = workload === 'training' && part > HOPELESSLY_SLOWER * cpuTime;
      return { gpu: partial ? part : await medianTime(onGpu, steps), cpu: cpuTime, partial };
    } catch (error) {
      return { failure: causeOf(error) };
    }
  } finally {
    for (const program of programs) await program.dispose();
    await rm(folder, { recursive: true, force: true });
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
