import type { JobContext, Jobs } from '../protocol/jobs';
import type { ModelStatus } from '../protocol/models';
import { removeOwnFiles } from '../weights/cache';
import { hubCache } from '../weights/environment';
import { formatBytes } from '../disk/files';
import { type ModelFiles, resolveModel, statusOf } from '../weights/hub';

type ModelsRequest = Jobs['modelStatus']['request'];

export async function modelStatus({ models }: ModelsRequest, context: JobContext): Promise<ModelStatus[]> {
  return models.map((model) => statusOf(model, context.workspace));
}

export async function installModels(request: ModelsRequest, context: JobContext): Promise<ModelStatus[]> {
  for (const { name, commit } of request.models) await fetchModel(name, context, commit);
  return modelStatus(request, context);
}

export async function removeModels(): Promise<Jobs['removeModels']['result']> {
  return { freedBytes: removeOwnFiles() };
}

/** A model's files. If some must be downloaded, it says how much first, and then reports progress. */
export function fetchModel(name: string, context: JobContext, commit?: string): Promise<ModelFiles> {
  const { workspace, emit, signal } = context;
  const stage = `Downloading ${name}`;
  let announced = false;
  const onProgress = (done: number, total: number): void => {
    if (!announced) {
      emit({ type: 'log', level: 'info', message: `${stage} (${formatBytes(total - done)}) to ${cacheFolder()}.` });
      announced = true;
    }
    emit({ type: 'progress', stage, done, total, unit: 'bytes' });
  };
  return resolveModel(name, { base: workspace, commit, signal, onProgress });
}

export function cacheFolder(): string {
  return hubCache();
}
