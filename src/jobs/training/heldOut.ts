import { splitRecords, withoutSources } from '../../pairs/split';
import { LapaError } from '../../protocol/errors';
import type { JobContext } from '../../protocol/jobs';
import type { PairRecord, PairsFile } from '../../protocol/pairs';
import { loadPairs } from '../pairs';

/** Validation records from their own file, or else `count` of the training records. No source is on both sides. */
export async function holdOut(
  records: PairRecord[],
  validFile: PairsFile | undefined,
  { count, seed }: { count: number; seed: number },
  context: JobContext,
): Promise<{ train: PairRecord[]; valid: PairRecord[] }> {
  if (!validFile) {
    const split = splitRecords(records, count, seed);
    if (split.valid.length > 0) return split;
    throw new LapaError('no-pairs', 'Training needs pairs with at least two different sources, since one is held out.');
  }
  const { records: valid } = await loadPairs(validFile, context);
  const train = withoutSources(records, valid);
  if (train.length === 0) throw new LapaError('no-pairs', `Every training source is also in ${validFile.path}.`);
  if (train.length < records.length) {
    const left = records.length - train.length;
    const message = `Left ${left} records out of training, since ${validFile.path} has their sources.`;
    context.emit({ type: 'log', level: 'warning', message });
  }
  return { train, valid };
}
