import type { JobContext } from '../../protocol/jobs';
import type { Origin, Plan, Step } from './plan';
import { keyOf } from './store';
import { trialsOf, type Outcome, type Trial } from './trial';

export interface Link {
  step: Step;
  /** The same in every arm and spec that shares the stage. */
  key: string;
  trials: Trial[];
  unfinished: Trial[];
  /** The trial with the lowest validation loss, once all have ended. None if all diverged. */
  winner?: Outcome;
}

/** How far a plan's stages have come, as the disk has it now. `end` is set once each has a winner. */
export function chainOf({ start, steps }: Plan, context: JobContext): { links: Link[]; end?: Origin } {
  let origin = start;
  const links = steps.map((step): Link => {
    const trials = trialsOf(step, origin, context);
    const key = keyOf(trials.map(({ entry }) => entry.key).sort());
    const outcomes = trials.map((trial) => trial.outcome());
    const unfinished = trials.filter((_, index) => !outcomes[index]);
    const ranked = outcomes
      .filter((outcome) => typeof outcome === 'object')
      .sort((a, b) => a.validationLoss - b.validationLoss);
    const winner = unfinished.length === 0 ? ranked.at(0) : undefined;
    // With no winner yet, the stage's own key stands in, so that the later stages can still be listed.
    origin = { key: winner ? trials[outcomes.indexOf(winner)].entry.key : key, request: { from: winner?.adapter } };
    return { step, key, trials, unfinished, winner };
  });
  return { links, end: links.every(({ winner }) => winner) ? origin : undefined };
}

/** Trains what the plan still lacks. Returns its last weights, or the stage of which every trial diverged. */
export async function finishChain(plan: Plan, context: JobContext): Promise<{ end: Origin } | { diverged: Step }> {
  for (;;) {
    const { links, end } = chainOf(plan, context);
    if (end) return { end };
    const { step, unfinished } = links.find(({ winner }) => !winner)!;
    if (unfinished.length === 0) return { diverged: step };
    // Processes that need the same stage share out its trials.
    await (unfinished.find(({ entry }) => !entry.isBusy()) ?? unfinished[0]).finish();
  }
}
