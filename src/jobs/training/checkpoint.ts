import { LapaError } from '../../protocol/errors';
import type { Vector } from '../../training/layout';
import type { Progress, TrainingState } from '../../training/loop';
import type { Run } from '../../workspace/runs';

interface StoredState {
  progress: Progress;
  /** Of the pairs, so that a resumed run is the same run. */
  dataHash: string;
}

export function saveState(
  run: Run,
  { progress, weights, best, moments }: TrainingState,
  dataHash: string,
): Promise<void> {
  const vectors = Object.entries({ weights, best, ...moments });
  const stored: StoredState = { progress, dataHash };
  return run.saveCheckpoint(new Map(vectors.map(([name, data]) => [name, { shape: [data.length], data }])), stored);
}

export function loadState(run: Run, size: number, dataHash: string): TrainingState | undefined {
  const checkpoint = run.loadCheckpoint();
  if (!checkpoint) return undefined;
  const stored = checkpoint.state as StoredState;
  if (stored.dataHash !== dataHash) {
    throw new LapaError('run', `The pairs have changed since run ${run.id} began. Restore them, or start a new run.`);
  }
  const vector = (name: string): Vector => {
    const data = checkpoint.weights.get(name)?.data;
    if (data?.length !== size) throw new LapaError('run', `The checkpoint of run ${run.id} does not fit its adapter.`);
    return data;
  };
  return {
    progress: stored.progress,
    weights: vector('weights'),
    best: vector('best'),
    moments: { first: vector('first'), second: vector('second') },
  };
}
