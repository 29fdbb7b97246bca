import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { LapaError, throwIfCancelled } from '../protocol/errors';
import { leftOut } from '../protocol/format';
import type { Pair, PairRecord, PairsFile, PairsReport } from '../protocol/pairs';
import { findLayout } from './columns';
import { openTable } from './formats/open';
import { RecordCollector } from './records';

const MILLISECONDS_BETWEEN_YIELDS = 50;

/** The usable pairs of a file, in its order, and a report of what was left out. Paths are absolute. */
export async function readPairs(
  file: PairsFile,
  signal?: AbortSignal,
): Promise<{ records: PairRecord[]; report: PairsReport }> {
  const table = await openTable(file);
  throwIfCancelled(signal);
  const layout = table && findLayout(table, file);
  if (!layout) {
    const expected = 'It needs a column of sources and one of targets, or a second file of targets (--target-file).';
    throw new LapaError('no-pairs', `${basename(file.path)} has no usable pair. ${expected}`);
  }

  const collector = new RecordCollector(file.path, layout, table.dropped);
  let lastYield = Date.now();
  for (const row of table.rows()) {
    collector.add(row);
    if (Date.now() - lastYield < MILLISECONDS_BETWEEN_YIELDS) continue;
    await setImmediate();
    throwIfCancelled(signal);
    lastYield = Date.now();
  }
  const { records, report } = collector;
  if (records.length === 0) throw new LapaError('no-pairs', whyEmpty(report), report);
  return { records, report };
}

export function toPairs(records: PairRecord[]): Pair[] {
  return records.flatMap(({ source, targets, domain }) =>
    targets.map((target) => (domain === undefined ? { source, target } : { source, target, domain })),
  );
}

function whyEmpty({ path, dropped }: PairsReport): string {
  return `${basename(path)} has no usable pair. ${leftOut(dropped) || 'It has no rows of data.'}`;
}
