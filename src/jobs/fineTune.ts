import { toPairs } from '../pairs/read';
import type { JobContext } from '../protocol/jobs';
import type { FineTuneRequest, TrainingResult } from '../protocol/training';
import { defaultSchedule, fineTuning, validationSize, type FineTuneSettings } from '../training/fineTuning';
import type { Run } from '../workspace/runs';
import { requirePositive, requireSeed, requireWhole } from './options';
import { loadPairs } from './pairs';
import { execute } from './training/execute';
import { holdOut } from './training/heldOut';
import { destinationOf } from './training/plan';

const LEARNING_RATES = { adapter: 1e-3, backbone: 3e-5 };

export async function fineTune(request: FineTuneRequest, context: JobContext, resumed?: Run): Promise<TrainingResult> {
  const path = destinationOf(request, context);
  const seed = requireSeed(request.seed);
  const { records, report } = await loadPairs(request.file, context);
  const { train, valid } = await holdOut(
    records,
    request.valid,
    { count: validationSize(records.length), seed },
    context,
  );
  const data = { train: toPairs(train), valid: toPairs(valid) };
  const defaults = defaultSchedule(data.train.length);
  const settings: FineTuneSettings = {
    epochs: requireWhole('Epochs', request.epochs ?? defaults.epochs, 1, 100_000),
    batchSize: requireWhole('The batch size', request.batchSize ?? defaults.batchSize, 1, 4096),
    learningRate: requirePositive(
      'The learning rate',
      request.learningRate ?? LEARNING_RATES[request.trains ?? 'adapter'],
    ),
    seed,
  };
  return execute(
    {
      kind: 'fine-tune',
      request: { ...request, ...settings },
      path,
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
