// The Hugging Face cache. Other tools share it, so LAPA notes what it adds and removes nothing else.
import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LapaError } from '../protocol/errors';
import { assetsCache, hubCache } from './environment';
import { diskError, fileSize, moveFile, namesIn, writing } from '../disk/files';
import { tryLock } from '../disk/lock';
import { type HubFile, MODEL_FILES } from './pinned';

const OWN_FOLDER = '.lapa';
/** Lines of `COMMIT/FILE`, oldest first. */
const LEDGER = 'downloaded';

export function isCommit(text: string): boolean {
  return /^[0-9a-f]{40}$/.test(text);
}

function repositoryFolder(name: string): string {
  return join(hubCache(), `models--${name.replace('/', '--')}`);
}

export function snapshotFolder(name: string, commit: string): string {
  return join(repositoryFolder(name), 'snapshots', commit);
}

/** Holds a model's download lock, its partial files and the ledger. */
export function downloadFolder(name: string): string {
  return join(repositoryFolder(name), OWN_FOLDER);
}

export function partialPath(name: string, file: HubFile): string {
  return join(downloadFolder(name), `${file.hash}.incomplete`);
}

/** The commits that may serve for a model that is asked for by name alone, best first. */
export function cachedCommits(name: string): string[] {
  const own = ledgerOf(repositoryFolder(name)).map(([commit]) => commit);
  return [...own, ...linesOf(join(repositoryFolder(name), 'refs', 'main')).filter(isCommit)];
}

/** The snapshot gets a plain file, as Hugging Face's own tools store one where there are no symbolic links. */
export async function addToSnapshot(name: string, commit: string, file: HubFile): Promise<void> {
  const path = join(snapshotFolder(name, commit), file.name);
  try {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(join(downloadFolder(name), LEDGER), `\n${commit}/${file.name}`);
    await moveFile(partialPath(name, file), path);
  } catch (error) {
    throw diskError(error, 'write', path);
  }
}

/** Removes what LAPA downloaded or prepared, and returns the bytes freed. */
export function removeOwnFiles(): number {
  const repositories = namesIn(hubCache()).map((name) => join(hubCache(), name));
  const own = repositories.filter((repository) => existsSync(join(repository, OWN_FOLDER)));
  return sum(own.map(removeDownloads)) + remove(assetsCache());
}

function removeDownloads(repository: string): number {
  const folder = join(repository, OWN_FOLDER);
  const lock = tryLock(folder);
  if (!lock) throw new LapaError('download', `A download into ${repository} is under way. Stop it or let it finish.`);
  const snapshots = join(repository, 'snapshots');
  try {
    const paths = ledgerOf(repository).map((parts) => join(snapshots, ...parts));
    // A link there was made by another tool, which has since fetched the file for itself.
    const downloads = [...new Set(paths)].filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());
    const freed = sum([...downloads, folder].map(remove));
    for (const parent of [...paths.map(dirname), snapshots, repository]) {
      if (existsSync(parent) && namesIn(parent).length === 0) rmdirSync(parent);
    }
    return freed;
  } finally {
    lock.release();
  }
}

function ledgerOf(repository: string): string[][] {
  return linesOf(join(repository, OWN_FOLDER, LEDGER))
    .map((line) => line.split('/'))
    .filter((parts) => parts.length === 2 && isCommit(parts[0]) && MODEL_FILES.some((file) => file === parts[1]));
}

function linesOf(path: string): string[] {
  return fileSize(path) > 0 ? readFileSync(path, 'utf8').split(/\s+/) : [];
}

function remove(path: string): number {
  const bytes = bytesUnder(path);
  writing(path, () => rmSync(path, { recursive: true, force: true }));
  return bytes;
}

function bytesUnder(path: string): number {
  const status = lstatSync(path, { throwIfNoEntry: false });
  return status?.isDirectory() ? sum(namesIn(path).map((name) => bytesUnder(join(path, name)))) : (status?.size ?? 0);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
