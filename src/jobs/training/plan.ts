import { resolve } from 'node:path';
import type { Example } from '../../models/encoding';
import type { JobContext } from '../../protocol/jobs';
import type { Pair, PairRecord, PairsReport } from '../../protocol/pairs';
import type { RunKind } from '../../protocol/runs';
import type { TrainingRequest } from '../../protocol/training';
import type { Method } from '../../training/loop';
import type { Objective } from '../../training/objective';
import { adapterPath, checkDestination } from '../../workspace/adapters';
import type { Start } from './start';

/** All that tells one kind of training from another. */
export interface Plan {
  kind: RunKind;
  /** With its defaults filled in, so that a later version resumes the run with the same ones. */
  request: TrainingRequest;
  /** Where the adapter will be written. */
  path: string;
  start: Start;
  settings: { seed: number };
  train: PairRecord[];
  valid: PairRecord[];
  reports: PairsReport[];
  /** Whether to show sample rewrites, calibrate the judge and give a verdict. */
  assess: boolean;
  /** Whether it must run in float32. */
  exact?: boolean;
  method(objective: Objective, encode: (pair: Pair) => Example): Method;
}

/** Refuses a bad name or path before any work is done. */
export function destinationOf({ name, out }: TrainingRequest, context: JobContext): string {
  const own = adapterPath(context, name);
  if (out === undefined) return own;
  const path = resolve(context.workspace, out);
  checkDestination(path);
  return path;
}
