import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readSync, statSync, writeFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import stubborn from 'stubborn-fs';
import { LapaError } from '../protocol/errors';
import { isOwnedName, ownedName, ownerHasExited } from './owners';

const DISK_PROBLEMS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than the system allows',
  EROFS: 'the disk is read-only',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EBUSY: 'another program is using it',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of that path is a file, not a folder',
  EEXIST: 'another file is in the way',
  ENAMETOOLONG: 'the name is too long',
  EIO: 'the disk reported an error',
};

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The error to throw for a failed file operation. One that the user cannot act on is returned as it is. */
export function diskError(error: unknown, action: 'read' | 'write', path: string): unknown {
  const code = systemCode(error) ?? '';
  if (code === 'ENOENT' && action === 'read') return new LapaError('missing-file', `${path} does not exist.`);
  return code in DISK_PROBLEMS ? new LapaError('disk', `Cannot ${action} ${path}: ${DISK_PROBLEMS[code]}.`) : error;
}

/** Up to `length` bytes from `start`; fewer only where the file ends. */
export function readRange(path: string, start: number, length: number): Buffer {
  // Not from Node's pool, so that any typed array can view it.
  const bytes = Buffer.allocUnsafeSlow(length);
  let filled = 0;
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    while (filled < length) {
      const count = readSync(file, bytes, filled, Math.min(length - filled, 2 ** 30), start + filled);
      if (count === 0) break;
      filled += count;
    }
  } catch (error) {
    throw diskError(error, 'read', path);
  } finally {
    if (file !== undefined) closeSync(file);
  }
  return bytes.subarray(0, filled);
}

/** The names in a folder, which need not exist. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR') return [];
    throw diskError(error, 'read', folder);
  }
}

/** Zero for a missing file. */
export function fileSize(path: string): number {
  return existsSync(path) ? statSync(path).size : 0;
}

/** Runs a synchronous write, and explains a full or read-only disk. */
export function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw diskError(error, 'write', path);
  }
}

/** Makes a folder that git leaves alone, without touching the user's own `.gitignore`. */
export function makeIgnoredFolder(folder: string): void {
  const rules = join(folder, '.gitignore');
  writing(folder, () => {
    mkdirSync(folder, { recursive: true });
    if (fileSize(rules) === 0) writeFileSync(rules, '*\n');
  });
}

export function formatBytes(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 999.5e3 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

/** On Windows, a virus scanner or a reader that has either file open makes a rename fail for a moment. */
export function moveFile(from: string, to: string): Promise<void> {
  return stubborn.retry.rename({ timeout: 5000 })(from, to);
}

/** A killed writer leaves its temporary file, which can be as large as a model. */
async function removeAbandonedWrites(folder: string): Promise<void> {
  for (const name of namesIn(folder)) {
    if (isOwnedName(name, 'tmp') && ownerHasExited(name)) await rm(join(folder, name), { force: true });
  }
}

/**
 * Readers see the old file or the whole new one, whenever the writer dies. Chunks are written as they come.
 * `beforeReplacing` runs once the new content is safely on disk.
 */
export async function writeAtomically(
  path: string,
  content: string | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  beforeReplacing?: () => Promise<void>,
): Promise<void> {
  const folder = dirname(path);
  const temporary = join(folder, ownedName('tmp'));
  try {
    await mkdir(folder, { recursive: true });
    await removeAbandonedWrites(folder);
    await writeFile(temporary, content, { flush: true });
    await beforeReplacing?.();
    await moveFile(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw diskError(error, 'write', path);
  }
}
