import { Random } from '../../pairs/random';
import { splitRecords, withoutSources } from '../../pairs/split';
import { LapaError } from '../../protocol/errors';
import type { JobContext } from '../../protocol/jobs';
import type { PairRecord } from '../../protocol/pairs';
import type { MetaTrainRequest } from '../../protocol/training';
import type { MetaSettings } from '../../training/maml';
import { type Families, familiesOf, type Family } from '../../training/tasks';
import { loadPairs } from '../pairs';

/** With fewer families than this, none can be spared, and validation tasks come from held-out records of each. */
const FAMILIES_TO_SPARE_ONE = 5;
const MOST_SPARED = 8;
/** Files in several styles often share their sources, so a held-out family keeps only enough for this many tasks. */
const HELD_OUT_TASKS = 4;

/** The families that meta-training draws its tasks from. No source is on both sides. */
export async function splitFamilies(
  files: PairRecord[][],
  request: MetaTrainRequest,
  { shots, seed }: Pick<MetaSettings, 'shots' | 'seed'>,
  context: JobContext,
): Promise<Families> {
  const taskSize = 2 * shots;
  const group = (lists: PairRecord[][]): Family[] =>
    request.taskForm === 'random'
      ? [lists.flat()].filter(({ length }) => length >= taskSize)
      : familiesOf(lists, taskSize);
  const split = request.valid
    ? { train: group(files), valid: group([(await loadPairs(request.valid, context)).records]) }
    : spare(group(files), seed);

  const usable = ({ length }: Family): boolean => length >= 2;
  const valid = split.valid
    .map((all) => new Random(seed).shuffled(all).slice(0, HELD_OUT_TASKS * taskSize))
    .filter(usable);
  const train = split.train.map((family) => withoutSources(family, valid.flat())).filter(usable);
  if (train.length > 0 && valid.length > 0) return { train, valid };
  throw new LapaError(
    'no-pairs',
    `A task needs ${taskSize} pairs from one file or domain. Add pairs, or lower the shots.`,
  );
}

function spare(families: Family[], seed: number): Families {
  if (families.length < FAMILIES_TO_SPARE_ONE) {
    const fifthOf = (family: Family): Family =>
      splitRecords(family, Math.max(2, Math.floor(family.length / 5)), seed).valid;
    return { train: families, valid: families.map(fifthOf) };
  }
  const valid = new Random(seed).shuffled(families).slice(0, Math.min(MOST_SPARED, Math.ceil(families.length / 10)));
  return { train: families.filter((family) => !valid.includes(family)), valid };
}
