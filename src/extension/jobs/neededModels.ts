import { DEFAULT_ADAPTER } from '../../protocol/adapters';
import type { JobName, Jobs } from '../../protocol/jobs';
import { DEFAULT_BACKBONE, JUDGE_MODEL } from '../../protocol/models';
import type { MetaTrainRequest } from '../../protocol/training';
import { findAdapter, type Where } from '../../workspace/adapters';

/** The models that a job would download if they were missing. */
export function neededModels<Name extends JobName>(name: Name, request: Jobs[Name]['request'], where: Where): string[] {
  const backboneOf = (adapter: string): string => findAdapter(where, adapter).metadata.backbone.name;
  const trainedOn = ({ backbone, from }: Pick<MetaTrainRequest, 'backbone' | 'from'>): string =>
    backbone ?? (from && from !== 'none' ? backboneOf(from) : DEFAULT_BACKBONE);
  const needs: { [Each in JobName]?: (request: Jobs[Each]['request']) => string[] } = {
    paraphrase: ({ adapter }) => [backboneOf(adapter ?? DEFAULT_ADAPTER), JUDGE_MODEL],
    compare: ({ adapters, raw }) => [...adapters.map(backboneOf), ...(raw ? [] : [JUDGE_MODEL])],
    fineTune: (training) => [trainedOn(training), JUDGE_MODEL],
    metaTrain: (training) => [trainedOn(training)],
  };
  return [...new Set(needs[name]?.(request))];
}
