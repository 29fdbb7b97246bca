import type { Example } from '../../models/encoding';
import type { Pair, PairRecord, PairsReport } from '../../protocol/pairs';
import type { RunKind } from '../../protocol/runs';
import type { TrainingRequest } from '../../protocol/training';
import type { Method } from '../../training/loop';
import type { Objective } from '../../training/objective';

/** All that tells one kind of training from another. */
export interface Plan {
  kind: RunKind;
  /** With its defaults filled in, so that a later version resumes the run with the same ones. */
  request: TrainingRequest;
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
