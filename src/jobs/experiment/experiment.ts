import { join, resolve } from 'node:path';
import { LapaError, throwIfCancelled } from '../../protocol/errors';
import type { ExperimentRequest, ExperimentResult, StageSummary } from '../../protocol/experiments';
import type { JobContext } from '../../protocol/jobs';
import { makeIgnoredFolder } from '../../disk/files';
import { chainOf, finishChain } from './chain';
import { Corpora } from './corpora';
import { cellsOf, pairsSeen, planOf, type Cell, type Plan } from './plan';
import { groupsOf } from './points';
import { writeReport } from './report';
import type { Spec } from './spec';
import { readSpec } from './specFile';
import { experimentsFolder } from './store';
import { finishTest } from './testing';

export async function experiment(request: ExperimentRequest, context: JobContext): Promise<ExperimentResult> {
  const { workspace } = context;
  const specFile = readSpec(request.spec, context, request.scale);
  const { spec } = specFile;
  const cells = cellsOf(spec);
  const chosen = choose(cells, spec, request);
  const corpora = new Corpora(specFile, resolve(workspace, request.data ?? '.'), context);

  // All plans come first, so that a missing file is found now and not after hours of training.
  const plans: Plan[] = [];
  const own: Plan[] = [];
  for (const cell of cells) {
    try {
      plans.push(await planOf(cell, spec, corpora, context));
      if (chosen.includes(cell)) own.push(plans.at(-1)!);
    } catch (error) {
      // The other arms are planned only for the report, and this machine may lack their corpora.
      if (chosen.includes(cell) || !(error instanceof LapaError) || error.code === 'cancelled') throw error;
    }
  }
  if (request.dryRun) return { stages: stagesOf(own, context), failures: [] };

  makeIgnoredFolder(experimentsFolder(workspace));
  const folder = resolve(
    workspace,
    request.out ?? join(experimentsFolder(workspace), `${specFile.name}.${spec.scale}`),
  );
  let report = await writeReport(spec, plans, folder, context);
  const failures: string[] = [];
  for (const plan of own) {
    throwIfCancelled(context.signal);
    const chain = await finishChain(plan, context);
    if ('diverged' in chain) {
      failures.push(`${plan.name} has no result: ${chain.diverged.name} diverged at every learning rate.`);
    } else if (report.unfinished.includes(plan.name)) {
      await finishTest(plan, chain.end, context);
      report = await writeReport(spec, plans, folder, context);
    }
  }
  return { stages: stagesOf(own, context), report, failures };
}

function choose(cells: Cell[], spec: Spec, { arms = Object.keys(spec.arms), seed }: ExperimentRequest): Cell[] {
  const unknown = arms.find((arm) => !Object.hasOwn(spec.arms, arm));
  if (unknown !== undefined) {
    throw new LapaError(
      'usage',
      `The spec has no arm named ${unknown}. Choose from: ${Object.keys(spec.arms).join(', ')}.`,
    );
  }
  const ofArms = cells.filter(({ arm }) => arms.includes(arm));
  const chosen = ofArms.filter((cell) => cell.seed === (seed ?? cell.seed));
  if (chosen.length > 0) return chosen;
  const seeds = [...new Set(ofArms.map((cell) => cell.seed))].join(', ') || 'none';
  throw new LapaError(
    'usage',
    `There is nothing to run. At scale ${spec.scale}, the seeds of ${arms.join(', ')} are: ${seeds}.`,
  );
}

function stagesOf(plans: Plan[], context: JobContext): StageSummary[] {
  const uses = plans.flatMap((plan) => chainOf(plan, context).links.map((link) => ({ ...link, arm: plan.arm })));
  return groupsOf(uses, ({ key }) => [key]).map((shared) => {
    const [{ step, trials, unfinished }] = shared;
    return {
      name: step.name,
      arms: [...new Set(shared.map(({ arm }) => arm))],
      seed: step.seed,
      pairs: step.train.pairs,
      trials: trials.length,
      finished: trials.length - unfinished.length,
      pairsSeen: pairsSeen(step),
    };
  });
}
