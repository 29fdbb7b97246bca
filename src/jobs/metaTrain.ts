import { LapaError } from '../protocol/errors';
import type { JobContext } from '../protocol/jobs';
import type { MetaTrainRequest, TrainingResult } from '../protocol/training';
import { metaTraining, type MetaSettings } from '../training/maml';
import type { Run } from '../workspace/runs';
import { requirePositive, requireSeed, requireWhole } from './options';
import { loadPairs } from './pairs';
import { execute } from './training/execute';
import { splitFamilies } from './training/families';
import { destinationOf } from './training/plan';

const INNER_RATES = { sgd: 0.01, adamw: 3e-4 };

export async function metaTrain(
  request: MetaTrainRequest,
  context: JobContext,
  resumed?: Run,
): Promise<TrainingResult> {
  if (request.files.length === 0) throw new LapaError('usage', 'Name at least one file of pairs.');
  const path = destinationOf(request, context);
  const settings = settingsOf(request);
  const loaded = [];
  for (const file of request.files) loaded.push(await loadPairs(file, context));
  const families = await splitFamilies(
    loaded.map(({ records }) => records),
    request,
    settings,
    context,
  );
  return execute(
    {
      kind: 'meta-train',
      request: { ...request, ...settings },
      path,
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

function settingsOf(request: MetaTrainRequest): MetaSettings {
  const order = requireWhole('The order', request.order ?? 1, 1, 2) as 1 | 2;
  const innerOptimizer = request.innerOptimizer ?? (order === 1 ? 'adamw' : 'sgd');
  if (order === 2 && innerOptimizer !== 'sgd')
    throw new LapaError('usage', 'Second order needs sgd as the inner optimizer.');
  const shots = requireWhole('Shots', request.shots ?? 10, 1, 1024);
  return {
    order,
    innerOptimizer,
    tasks: requireWhole('Tasks', request.tasks ?? 3, 1, 256),
    shots,
    innerSteps: requireWhole('Inner steps', request.innerSteps ?? 4, 1, 32),
    innerBatchSize: requireWhole('The inner batch size', request.innerBatchSize ?? shots, 1, 1024),
    innerLearningRate: requirePositive(
      'The inner learning rate',
      request.innerLearningRate ?? INNER_RATES[innerOptimizer],
    ),
    learningRate: requirePositive('The learning rate', request.learningRate ?? 3e-4),
    steps: requireWhole('Steps', request.steps ?? 100, 1, 10_000_000),
    seed: requireSeed(request.seed),
  };
}
