import { selectEngine } from '../engines/select';
import type { JobContext, Jobs } from '../protocol/jobs';
import { DEFAULT_BACKBONE, JUDGE_MODEL, type DoctorReport } from '../protocol/models';
import { cacheFolder, modelStatus } from './models';

export async function doctor(_request: Jobs['doctor']['request'], context: JobContext): Promise<DoctorReport> {
  const training = await selectEngine(context.runtime, 'training');
  const decoding = await selectEngine(context.runtime, 'decoding');
  const [trains, decodes] = [training.engine.device, decoding.engine.device];
  return {
    platform: `${process.platform}-${process.arch}`,
    node: process.versions.node,
    engine: context.runtime.engine ?? 'onnx',
    device: trains === decodes ? trains : `${trains} for training, ${decodes} for paraphrasing`,
    reasons: [...new Set([...training.reasons, ...decoding.reasons])],
    cacheFolder: cacheFolder(),
    models: await modelStatus({ models: [{ name: DEFAULT_BACKBONE }, { name: JUDGE_MODEL }] }, context),
  };
}
