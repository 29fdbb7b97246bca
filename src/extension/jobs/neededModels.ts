import { DEFAULT_ADAPTER } from '../../protocol/adapters';
import type { JobName, Jobs } from '../../protocol/jobs';
import { DEFAULT_BACKBONE, JUDGE_MODEL, type WantedModel } from '../../protocol/models';
import type { RunKind, RunStart } from '../../protocol/runs';
import type { FineTuneRequest, TrainingRequest } from '../../protocol/training';
import { findAdapter, type Where } from '../../workspace/adapters';
import { findParent } from '../../workspace/parent';
import { readRunSettings } from '../../workspace/runs';

const JUDGE = { name: JUDGE_MODEL };

/** The models that a job would download if they were missing. */
export function neededModels<Name extends JobName>(
  name: Name,
  request: Jobs[Name]['request'],
  where: Where,
): WantedModel[] {
  const backboneOf = (adapter: string): WantedModel => findAdapter(where, adapter).metadata.backbone;
  const needs: { [Each in JobName]?: (request: Jobs[Each]['request']) => WantedModel[] } = {
    paraphrase: ({ adapter }) => [backboneOf(adapter ?? DEFAULT_ADAPTER), JUDGE],
    compare: ({ adapters, raw }) => [...adapters.map(backboneOf), ...(raw ? [] : [JUDGE])],
    fineTune: (training) => neededToTrain(where, 'fine-tune', training),
    metaTrain: (training) => neededToTrain(where, 'meta-train', training),
    resume: ({ id }) => {
      const run = readRunSettings(where.workspace, id);
      return neededToTrain(where, run.kind, run.request as TrainingRequest, run.start);
    },
  };
  const models = needs[name]?.(request) ?? [];
  return [...new Map(models.map((model) => [`${model.name} ${model.commit}`, model])).values()];
}

function neededToTrain(where: Where, kind: RunKind, request: TrainingRequest, start?: RunStart): WantedModel[] {
  const assessed = kind === 'fine-tune' && (request as FineTuneRequest).assess !== false;
  return [...(start ? [start.backbone] : newBackbone(where, request)), ...(assessed ? [JUDGE] : [])];
}

function newBackbone(where: Where, request: TrainingRequest): WantedModel[] {
  const inherited = findParent(where, request)?.metadata.backbone;
  if (!inherited) return [{ name: request.backbone ?? DEFAULT_BACKBONE }];
  // Any other is a local copy of the parent's backbone, or is refused without a download.
  return (request.backbone ?? inherited.name) === inherited.name ? [inherited] : [];
}
