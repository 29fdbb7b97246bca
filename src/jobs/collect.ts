import { extname, resolve } from 'node:path';
import { collectRewordings } from '../pairs/history/collect';
import { appendPairs } from '../pairs/store';
import { LapaError } from '../protocol/errors';
import { leftOut } from '../protocol/format';
import type { JobContext } from '../protocol/jobs';
import type { CollectRequest, CollectResult } from '../protocol/pairs';

const PROGRESS_EVENTS = 200;

/** Adds the rewordings of the git history to the out file. Nothing is written until all of it has been read. */
export async function collect(request: CollectRequest, context: JobContext): Promise<CollectResult> {
  const out = resolve(context.workspace, request.out);
  if (extname(out).toLowerCase() !== '.jsonl') {
    throw new LapaError('usage', `Collected pairs are saved as JSON Lines, so ${request.out} must end in .jsonl.`);
  }
  const stage = 'Reading the git history';
  context.emit({ type: 'progress', stage });
  const onProgress = (done: number, total: number): void => {
    const isDue = done === total || done % Math.ceil(total / PROGRESS_EVENTS) === 0;
    if (isDue && total > 0) context.emit({ type: 'progress', stage, done, total });
  };
  const { workspace, signal } = context;
  const { pairs, commits, dropped } = await collectRewordings(workspace, request.paths, signal, onProgress);
  if (pairs.length === 0) {
    const where = request.paths.length > 0 ? ` under ${request.paths.join(', ')}` : '';
    const cause = leftOut(dropped)
      ? `no edit${where} is clearly a rewording. ${leftOut(dropped)}`
      : `no commit has edited a sentence of a prose file${where}.`;
    throw new LapaError('no-pairs', `There are no pairs to collect: ${cause}`);
  }
  const { added } = await appendPairs(out, pairs);
  if (added < pairs.length) dropped['already in the file'] = pairs.length - added;
  return { out, commits, pairs: added, dropped };
}
