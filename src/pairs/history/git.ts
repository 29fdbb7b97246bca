import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { LapaError, messageOf, throwIfCancelled } from '../../protocol/errors';
import { MAX_COMMITS, MAX_REVISION_BYTES } from '../limits';

/** A file that a commit changed, with the ids of its two versions. */
export interface Revision {
  path: string;
  before: string;
  after: string;
}

export interface Commit {
  id: string;
  revisions: Revision[];
}

/** The commits that changed files under `paths`, newest first. A merge only repeats its branch's edits. */
export async function listCommits(folder: string, paths: string[], signal: AbortSignal): Promise<Commit[]> {
  const options = ['--no-merges', '--full-history', '--no-show-signature', `--max-count=${MAX_COMMITS}`];
  const format = ['--format=%H', '--no-relative', '--raw', '--no-abbrev', '-z', '-M', '--diff-filter=MR'];
  return parseLog(await text(git(folder, ['log', ...options, ...format, '--', ...paths], '', signal)));
}

/** Reads the output of `git log --format=%H --raw -z`. */
export function parseLog(output: string): Commit[] {
  const fields = output.split('\0');
  const commits: Commit[] = [];
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index].trim();
    if (field.startsWith(':')) {
      const [, mode, before, after, status] = field.split(' ');
      // A rename is followed by both names. Links and submodules have other modes.
      index += status.startsWith('R') ? 2 : 1;
      const revision = { path: fields[index], before, after };
      if (mode.startsWith('100') && before !== after) commits.at(-1)!.revisions.push(revision);
    } else if (field) {
      commits.push({ id: field, revisions: [] });
    }
  }
  return commits;
}

/** The text of each blob, in order, from one process. One that is missing or too large is undefined. */
export function readBlobs(folder: string, ids: string[], signal: AbortSignal): AsyncGenerator<string | undefined> {
  return parseBlobs(git(folder, ['cat-file', '--batch'], ids.map((id) => `${id}\n`).join(''), signal));
}

/** Reads the output of `git cat-file --batch`, wherever its chunks are cut. */
export async function* parseBlobs(chunks: AsyncIterable<Buffer>): AsyncGenerator<string | undefined> {
  let header = '';
  let blob: { size: number; left: number; parts: Buffer[] } | undefined;
  for await (let chunk of chunks) {
    while (chunk.length > 0) {
      const taken = blob ? Math.min(blob.left, chunk.length) : chunk.indexOf('\n') + 1 || chunk.length;
      const part = chunk.subarray(0, taken);
      chunk = chunk.subarray(taken);
      if (blob) {
        const fits = blob.size <= MAX_REVISION_BYTES;
        if (fits) blob.parts.push(part);
        if ((blob.left -= taken) > 0) continue;
        yield fits ? new TextDecoder().decode(Buffer.concat(blob.parts, blob.size)) : undefined;
        blob = undefined;
      } else if ((header += part.toString()).endsWith('\n')) {
        // Either "ID blob SIZE", then the content and a line break, or "ID missing".
        const size = Number(header.split(' ')[2]);
        header = '';
        if (Number.isNaN(size)) yield undefined;
        else blob = { size, left: size + 1, parts: [] };
      }
    }
  }
}

/** Runs git and yields its output. The process ends when the caller stops reading. */
async function* git(folder: string, args: string[], input: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  throwIfCancelled(signal);
  // Messages in English, paths taken as typed, and no download of what a partial clone lacks.
  const env = { ...process.env, LC_ALL: 'C', GIT_LITERAL_PATHSPECS: '1', GIT_NO_LAZY_FETCH: '1' };
  const child = spawn('git', args, { cwd: folder, env, signal, windowsHide: true });
  const outcome = new Promise<number | null | Error>((resolve) => child.on('error', resolve).on('close', resolve));
  const errors = text(child.stderr).catch(messageOf);
  // If git stops early, its exit status says why.
  child.stdin.on('error', () => undefined).end(input);
  try {
    yield* child.stdout;
    const status = await outcome;
    throwIfCancelled(signal);
    if (status instanceof Error) {
      throw new LapaError('missing-file', `Git is needed for the history, but did not start: ${status.message}.`);
    }
    if (status !== 0) throw new LapaError('bad-file', explain(await errors, folder));
  } finally {
    child.kill();
  }
}

function explain(errors: string, folder: string): string {
  if (errors.includes('not a git repository')) return `${folder} is not in a git repository, so it has no history.`;
  const cause = /^fatal: (.*)/m.exec(errors)?.[1] ?? errors.trim().split('\n')[0];
  return `Git cannot read the history of ${folder}: ${cause}`;
}
