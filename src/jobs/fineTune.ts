import { toPairs } from '../pairs/read';
import type { JobContext } from '../protocol/jobs';
import type { FineTuneRequest, TrainingResult } from '../protocol/training';
import { defaultSchedule, fineTuning, validationSize, type FineTuneSettings } from '../training/fineTuning';
import type { Run } from '../workspace/runs';
import { checkTrainingNumbers, requireSeed } from './options';
import { loadPairs } from './pairs';
import { execute } from './training/execute';
import { holdOut } from './training/heldOut';
import { destinationOf } from './training/plan';
import { resolveStart } from './training/start';
import { withinTokenLimit } from './training/tokenLimit';

const LEARNING_RATES = { adapter: 1e-3, backbone: 3e-5 };

export async function fineTune(request: FineTuneRequest, context: JobContext, resumed?: Run): Promise<TrainingResult> {
  const path = destinationOf(request, context);
  const seed = requireSeed(request.seed);
  checkTrainingNumbers(request);
  const { records, report } = await loadPairs(request.file, context);
  const split = await holdOut(records, request.valid, { count: validationSize(records.length), seed }, context);
  const start = await resolveStart(request, context, resumed);
  const fitting = withinTokenLimit({ train: [split.train], valid: [split.valid] }, 1, start, context);
  const [train, valid] = [fitting.train.flat(), fitting.valid.flat()];
  const data = { train: toPairs(train), valid: toPairs(valid) };
  const defaults = defaultSchedule(data.train.length);
  const settings: FineTuneSettings = {
    epochs: request.epochs ?? defaults.epochs,
    batchSize: request.batchSize ?? defaults.batchSize,
    learningRate: request.learningRate ?? LEARNING_RATES[start.shape.trains],
    seed,
  };
  return execute(
    {
      kind: 'fine-tune',
      request: { ...request, ...settings },
      path,
      start,
      settings,
      train,
      valid,
      reports: [report],
      assess: request.assess ?? true,
      method: (objective, encode) => fineTuning(objective, encode, data, settings),
    },
    context,
    resumed,
  );
}
