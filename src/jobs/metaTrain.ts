import { Random } from '../pairs/random';
import { withoutSources } from '../pairs/split';
import { LapaError } from '../protocol/errors';
import type { JobContext } from '../protocol/jobs';
import type { PairRecord } from '../protocol/pairs';
import type { MetaTrainRequest, TrainingResult } from '../protocol/training';
import { metaTraining, type MetaSettings } from '../training/maml';
import { familiesOf, type Family } from '../training/tasks';
import type { Run } from '../workspace/runs';
import { requirePositive, requireSeed, requireWhole } from './options';
import { loadPairs } from './pairs';
import { execute } from './training/execute';
import { holdOut } from './training/heldOut';

const INNER_RATES = { sgd: 0.01, adamw: 3e-4 };
/** With fewer families than this, none can be spared, and validation tasks come from held-out records of each. */
const FAMILIES_TO_SPARE_ONE = 5;

export async function metaTrain(request: MetaTrainRequest, context: JobContext, resumed?: Run): Promise<TrainingResult> {
  if (request.files.length === 0) throw new LapaError('usage', 'Name at least one file of pairs.');
  const settings = settingsOf(request);
  const loaded = [];
  for (const file of request.files) loaded.push(await loadPairs(file, context));
  const families = await splitFamilies(loaded.map(({ records }) => records), request, settings, context);
  return execute({
    kind: 'meta-train',
    request: { ...request, ...settings },
    settings,
    train: families.train.flat(),
    valid: families.valid.flat(),
    reports: loaded.map(({ report }) => report),
    assess: false,
    exact: settings.order === 2,
    method: (objective, encode) => metaTraining(objective, encode, families, settings),
  }, context, resumed);
}

function settingsOf(request: MetaTrainRequest): MetaSettings {
  const order = requireWhole('The order', request.order ?? 1, 1, 2) as 1 | 2;
  const innerOptimizer = request.innerOptimizer ?? (order === 1 ? 'adamw' : 'sgd');
  if (order === 2 && innerOptimizer !== 'sgd') throw new LapaError('usage', 'Second order needs sgd as the inner optimizer.');
  return {
    order,
    innerOptimizer,
    tasks: requireWhole('Tasks', request.tasks ?? 3, 1, 256),
    shots: requireWhole('Shots', request.shots ?? 10, 1, 1024),
    innerSteps: requireWhole('Inner steps', request.innerSteps ?? 4, 1, 32),
    innerLearningRate: requirePositive('The inner learning rate', request.innerLearningRate ?? INNER_RATES[innerOptimizer]),
    learningRate: requirePositive('The learning rate', request.learningRate ?? 3e-4),
    steps: requireWhole('Steps', request.steps ?? 100, 1, 10_000_000),
    seed: requireSeed(request.seed),
  };
}

async function splitFamilies(
  files: PairRecord[][],
  request: MetaTrainRequest,
  { shots, seed }: MetaSettings,
  context: JobContext,
): Promise<{ train: Family[]; valid: Family[] }> {
  const taskSize = 2 * shots;
  const group = (lists: PairRecord[][]): Family[] =>
    request.taskForm === 'random' ? [lists.flat()].filter(({ length }) => length >= taskSize) : familiesOf(lists, taskSize);
  const all = group(files);

  let valid: Family[] = [];
  if (request.valid) {
    valid = group([(await holdOut(files.flat(), request.valid, { count: 0, seed }, context)).valid]);
  } else if (all.length >= FAMILIES_TO_SPARE_ONE) {
    valid = new Random(seed).shuffled(all).slice(0, Math.min(8, Math.ceil(all.length / 10)));
  } else {
    for (const family of all) {
      const count = Math.max(2, Math.min(4 * taskSize, Math.floor(family.length / 5)));
      valid.push((await holdOut(family, undefined, { count, seed }, context)).valid);
    }
  }
  // Files in several styles often share their sources, so held-out families give up all but a few records.
  valid = valid.map((family) => new Random(seed).shuffled(family).slice(0, 4 * taskSize)).filter(({ length }) => length >= 2);
  const held = valid.flat();
  const spared = new Set(all.length >= FAMILIES_TO_SPARE_ONE ? held : []);
  const train = all
    .filter((family) => !family.some((record) => spared.has(record)))
    .map((family) => withoutSources(family, held))
    .filter(({ length }) => length >= 2);
  if (train.length > 0 && valid.length > 0) return { train, valid };
  throw new LapaError('no-pairs', `A task needs ${taskSize} pairs from one file or domain, for training and for validation. Add pairs, or lower the shots.`);
}
