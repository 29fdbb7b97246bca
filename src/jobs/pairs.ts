import { resolve } from 'node:path';
import { readPairs, toPairs } from '../pairs/read';
import type { JobContext } from '../protocol/jobs';
import type { PairRecord, PairsFile, PairsReport, PairsRequest, PairsResult } from '../protocol/pairs';

export async function inspectPairs(request: PairsRequest, context: JobContext): Promise<PairsResult> {
  const { records, report } = await loadPairs(request.file, context);
  return request.list ? { report, pairs: toPairs(records) } : { report };
}

/** Reads a file of the workspace, and tells the front what was read and what was left out. */
export async function loadPairs(
  file: PairsFile,
  context: JobContext,
): Promise<{ records: PairRecord[]; report: PairsReport }> {
  const path = resolve(context.workspace, file.path);
  const targetPath = file.targetPath && resolve(context.workspace, file.targetPath);
  const loaded = await readPairs({ ...file, path, targetPath }, context.signal);
  context.emit({ type: 'pairs', report: loaded.report });
  return loaded;
}
