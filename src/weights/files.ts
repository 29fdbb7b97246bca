import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { LapaError } from '../protocol/errors';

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

export function isProcessAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

const TEMPORARY_PREFIX = `.lapa-${encodeURIComponent(hostname())}-`;

/** A killed writer leaves its temporary file, which can be as large as a model. */
async function removeAbandonedWrites(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = name.startsWith(TEMPORARY_PREFIX) && /^(\d+)-\w+\.tmp$/.exec(name.slice(TEMPORARY_PREFIX.length))?.[1];
    if (pid && !isProcessAlive(Number(pid))) await rm(join(folder, name), { force: true });
  }
}

/**
 * Readers see the old file or the whole new one, whenever the writer dies. Chunks are written as they come.
 * `beforeReplacing` runs once the new content is safely on disk.
 */
export async function writeAtomically(
  path: string,
  content: string | Iterable<Uint8Array>,
  beforeReplacing?: () => Promise<void>,
): Promise<void> {
  const folder = dirname(path);
  const temporary = join(folder, `${TEMPORARY_PREFIX}${process.pid}-${randomBytes(4).toString('hex')}.tmp`);
  try {
    await mkdir(folder, { recursive: true });
    await removeAbandonedWrites(folder);
    await writeFile(temporary, content, { flush: true });
    await beforeReplacing?.();
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw diskError(error, 'write', path);
  }
}
