import { basename } from 'node:path';
import { languageOfFile } from '../../prose/languages';
import { throwIfCancelled } from '../../protocol/errors';
import type { StoredPair } from '../store';
import { EditFinder } from './edits';
import { listCommits, readBlobs } from './git';
import { type HistoryEdit, selectRewordings } from './selection';

const PROSE_FILE = /\.(?:md|markdown|mdx|qmd|rmd|rst|tex|txt|html?)$|^README$/i;
const NOT_PROSE = /^(?:CMakeLists|requirements.*|robots|LICEN[CS]E.*)\.txt$/i;

export interface Rewordings {
  /** Newest first. */
  pairs: StoredPair[];
  /** Those that edited a prose file. */
  commits: number;
  dropped: Record<string, number>;
}

/** The sentences that were reworded in the prose files under `paths`, in the repository that holds `folder`. */
export async function collectRewordings(
  folder: string,
  paths: string[],
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<Rewordings> {
  const commits = (await listCommits(folder, paths, signal))
    .map(({ id, revisions }) => ({ id, revisions: revisions.filter(({ path }) => isProse(basename(path))) }))
    .filter(({ revisions }) => revisions.length > 0);
  const ids = commits.flatMap(({ revisions }) => revisions.flatMap(({ before, after }) => [before, after]));
  const blobs = readBlobs(folder, ids, signal);
  const finder = new EditFinder();
  const edits: HistoryEdit[] = [];
  let unread = 0;
  try {
    for (const [done, { id, revisions }] of commits.entries()) {
      onProgress(done, commits.length);
      for (const { path } of revisions) {
        const [before, after] = [(await blobs.next()).value, (await blobs.next()).value];
        throwIfCancelled(signal);
        if (before === undefined || after === undefined) {
          unread++;
          continue;
        }
        for (const edit of await finder.find(before, after, languageOfFile(path))) {
          edits.push({ ...edit, file: path, commit: id.slice(0, 10) });
        }
      }
    }
  } finally {
    await blobs.return(undefined);
  }
  onProgress(commits.length, commits.length);
  const { pairs, dropped } = selectRewordings(edits);
  if (unread > 0) dropped['file too large or missing'] = unread;
  return { pairs, commits: commits.length, dropped };
}

function isProse(name: string): boolean {
  return PROSE_FILE.test(name) && !NOT_PROSE.test(name);
}
