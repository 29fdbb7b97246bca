import { LapaError } from '../../protocol/errors';
import type { Engine, EngineChoice, Workload } from '../engine';
import { GuardedGpu } from './failures';
import type { ProviderRecord } from './record';
import type { TrialResult } from './trial';

export interface Candidate {
  name: string;
  engine: Engine;
  record: ProviderRecord;
  trial(required: boolean): Promise<TrialResult>;
}

/** A GPU must win clearly, since it loads a model more slowly and others need its memory. */
const WINNING_SHARE = 0.8;

/** The fastest GPU that works, if it beats the CPU. With no `cpu`, one is required, even if it once failed. */
export async function chooseDevice(candidates: Candidate[], workload: Workload, cpu?: Engine): Promise<EngineChoice> {
  const reasons: string[] = [];
  let best: { candidate: Candidate; share: number } | undefined;
  for (const candidate of candidates) {
    const result = await resultOf(candidate, workload, !cpu);
    if ('failure' in result) {
      reasons.push(unusable(candidate.name, result.failure));
      continue;
    }
    const times = `${result.gpu.toFixed(1)} ms, and the CPU ${result.cpu.toFixed(1)} ms`;
    reasons.push(`${candidate.name} matches the CPU's results. For a trial step of ${workload} it took ${times}.`);
    const share = result.gpu / result.cpu;
    if (!best || share < best.share) best = { candidate, share };
  }
  if (best && (!cpu || best.share < WINNING_SHARE)) {
    const { name, engine, record } = best.candidate;
    reasons.push(`Using ${name} for ${workload}: ${cpu ? 'it is the fastest' : 'a GPU was asked for'}.`);
    return { engine: new GuardedGpu(engine, record.watch, cpu), reasons };
  }
  if (!cpu) throw noGpuError(reasons);
  return { engine: cpu, reasons: [...reasons, `Using the CPU for ${workload}: no GPU is clearly faster.`] };
}

export function unusable(provider: string, cause: string): string {
  return `${provider} cannot be used: ${cause}.`;
}

export function noGpuError(reasons: string[]): LapaError {
  return new LapaError('engine', `${reasons.join(' ')} Set the device to auto or cpu.`);
}

async function resultOf({ record, trial }: Candidate, workload: Workload, required: boolean): Promise<TrialResult> {
  if (!required && record.crashedLately()) {
    return { failure: 'it crashed lately. It is tried again after a day, or when it is asked for by name' };
  }
  record.forgetCrashes();
  const known = record.result(workload);
  if (known && !(required && 'failure' in known)) return known;
  const result = await record.watch(() => trial(required));
  await record.save(workload, result);
  return result;
}
