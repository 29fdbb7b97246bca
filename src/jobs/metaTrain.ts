import { LapaError } from '../protocol/errors';
import type { JobContext } from '../protocol/jobs';
import type { MetaTrainRequest, TrainingResult } from '../protocol/training';
import { metaTraining, type MetaSettings } from '../training/maml';
import type { Run } from '../workspace/runs';
import { checkTrainingNumbers, requireSeed } from './options';
import { loadPairs } from './pairs';
import { execute } from './training/execute';
import { splitFamilies } from './training/families';
import { destinationOf } from './training/plan';
import { resolveStart } from './training/start';
import { withinTokenLimit } from './training/tokenLimit';

/** The outer rate, and the inner one for each optimizer. Pretrained weights take smaller steps than an adapter's. */
export const LEARNING_RATES = {
  adapter: { outer: 3e-4, adamw: 3e-4, sgd: 1e-3 },
  backbone: { outer: 3e-5, adamw: 3e-5, sgd: 3e-4 },
};
/** One to adapt to, and one to be tested on. */
const FEWEST_RECORDS = 2;

export async function metaTrain(
  request: MetaTrainRequest,
  context: JobContext,
  resumed?: Run,
): Promise<TrainingResult> {
  if (request.files.length === 0) throw new LapaError('usage', 'Name at least one file of pairs.');
  const path = destinationOf(request, context);
  const schedule = scheduleOf(request);
  const loaded = [];
  for (const file of request.files) loaded.push(await loadPairs(file, context));
  const split = await splitFamilies(loaded.map(({ records }) => records), request, schedule, context);
  const start = await resolveStart(request, context, resumed);
  const families = withinTokenLimit(split, FEWEST_RECORDS, start, context);
  const rates = LEARNING_RATES[start.shape.trains];
  const settings: MetaSettings = {
    ...schedule,
    innerLearningRate: request.innerLearningRate ?? rates[schedule.innerOptimizer],
    learningRate: request.learningRate ?? rates.outer,
  };
  return execute(
    {
      kind: 'meta-train',
      request: { ...request, ...settings },
      path,
      start,
      settings,
      train: families.train.flat(),
      valid: families.valid.flat(),
      reports: loaded.map(({ report }) => report),
      assess: false,
      exact: settings.order === 2,
      method: (objective, encode) => metaTraining(objective, encode, families, settings),
    },
    context,
    resumed,
  );
}

function scheduleOf(request: MetaTrainRequest): Omit<MetaSettings, 'learningRate' | 'innerLearningRate'> {
  checkTrainingNumbers(request);
  const order = request.order ?? 1;
  const innerOptimizer = request.innerOptimizer ?? (order === 1 ? 'adamw' : 'sgd');
  if (order === 2 && innerOptimizer !== 'sgd')
    throw new LapaError('usage', 'Second order needs sgd as the inner optimizer.');
  const shots = request.shots ?? 10;
  return {
    order,
    innerOptimizer,
    tasks: request.tasks ?? 3,
    shots,
    innerSteps: request.innerSteps ?? 4,
    innerBatchSize: request.innerBatchSize ?? shots,
    steps: request.steps ?? 100,
    seed: requireSeed(request.seed),
  };
}
