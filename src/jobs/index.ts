import { throwIfCancelled } from '../protocol/errors';
import type { JobContext, JobName, Jobs } from '../protocol/jobs';

type Job<Name extends JobName> = (request: Jobs[Name]['request'], context: JobContext) => Promise<Jobs[Name]['result']>;

/** Each job is loaded on first use, so that a quick one never waits for the engine. */
const loaders: { [Name in JobName]: () => Promise<Job<Name>> } = {
  paraphrase: async () => (await import('./paraphrase')).paraphrase,
  fineTune: async () => (await import('./fineTune')).fineTune,
  metaTrain: async () => (await import('./metaTrain')).metaTrain,
  resume: async () => (await import('./resume')).resume,
  compare: async () => (await import('./compare')).compare,
  experiment: async () => (await import('./experiment/experiment')).experiment,
  export: async () => (await import('./export/export')).exportModel,
  pairs: async () => (await import('./pairs')).inspectPairs,
  collect: async () => (await import('./collect')).collect,
  doctor: async () => (await import('./doctor')).doctor,
  modelStatus: async () => (await import('./models')).modelStatus,
  installModels: async () => (await import('./models')).installModels,
  removeModels: async () => (await import('./models')).removeModels,
};

export async function runJob<Name extends JobName>(
  name: Name,
  request: Jobs[Name]['request'],
  context: JobContext,
): Promise<Jobs[Name]['result']> {
  throwIfCancelled(context.signal);
  const job = await loaders[name]();
  return job(request, context);
}
