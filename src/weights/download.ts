import { createHash } from 'node:crypto';
import { createReadStream, statfsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LapaError, messageOf, throwIfCancelled } from '../protocol/errors';
import { addToSnapshot, downloadFolder, partialPath, snapshotFolder } from './cache';
import { hubCache } from './environment';
import { diskError, fileSize, formatBytes, systemCode } from '../disk/files';
import { withLock } from '../disk/lock';
import type { HubFile, Revision } from './pinned';
import { downloadError, type Source } from './source';

export interface DownloadOptions {
  signal?: AbortSignal;
  /** In bytes. The first call comes before any is fetched. */
  onProgress?: (done: number, total: number) => void;
}

const RETRY_DELAYS_MS = [250, 1000, 3000];

export function missingFiles(name: string, { commit, files }: Revision): HubFile[] {
  return files.filter((file) => fileSize(join(snapshotFolder(name, commit), file.name)) !== file.bytes);
}

export function bytesLeft(name: string, revision: Revision): number {
  const left = missingFiles(name, revision).map((file) => Math.max(0, file.bytes - fileSize(partialPath(name, file))));
  return left.reduce((sum, bytes) => sum + bytes, 0);
}

/** Completes a snapshot. A file enters it only whole and checked, and one process downloads while others watch. */
export async function download(
  name: string,
  revision: Revision,
  source: Source,
  { signal, onProgress }: DownloadOptions,
): Promise<void> {
  const total = revision.files.reduce((sum, file) => sum + file.bytes, 0);
  const report = (): void => onProgress?.(total - bytesLeft(name, revision), total);
  report();
  await withLock(downloadFolder(name), async () => {
    requireSpace(name, bytesLeft(name, revision));
    for (const file of missingFiles(name, revision)) {
      await downloadFile({ name, commit: revision.commit, file, source, signal, report });
      await addToSnapshot(name, revision.commit, file);
    }
  }, { signal, onWait: report });
  report();
}

/** Tries again after a network fault, for as long as `position` keeps reaching further. */
export async function withRetries<T>(
  { name, source, signal }: Pick<Transfer, 'name' | 'source' | 'signal'>,
  attempt: () => Promise<T>,
  position = (): number => 0,
): Promise<T> {
  let furthest = position();
  for (let failures = 0; ; failures++) {
    try {
      throwIfCancelled(signal);
      return await attempt();
    } catch (error) {
      throwIfCancelled(signal);
      if (error instanceof LapaError) throw error;
      if (position() > furthest) [furthest, failures] = [position(), 0];
      if (failures === RETRY_DELAYS_MS.length) {
        const cause = (messageOf(error) || systemCode(error))?.split('\n')[0];
        const advice = 'Check the network and HTTPS_PROXY; the next try resumes where this one stopped';
        throw downloadError(name, `the connection to ${source.label} failed (${cause}). ${advice}`);
      }
      await sleep(RETRY_DELAYS_MS[failures], undefined, { signal }).catch(() => undefined);
    }
  }
}

interface Transfer {
  name: string;
  commit: string;
  file: HubFile;
  source: Source;
  signal?: AbortSignal;
  report: () => void;
}

async function downloadFile(transfer: Transfer): Promise<void> {
  const { name, file, source, signal } = transfer;
  const partial = partialPath(name, file);
  const inherited = fileSize(partial) > 0;
  await withRetries(transfer, () => fetchRest(transfer, partial), () => fileSize(partial));
  if ((await hashOf(partial, file, signal)) === file.hash) return;
  await rm(partial);
  // The fault may lie in what an earlier try left.
  if (inherited) return downloadFile(transfer);
  throw downloadError(name, `${file.name} from ${source.label} failed its hash check and was discarded`);
}

async function fetchRest({ commit, file, source, signal, report }: Transfer, partial: string): Promise<void> {
  if (fileSize(partial) >= file.bytes) return;
  const { start, chunks } = await source.open(commit, file, fileSize(partial));
  async function* watched(): AsyncGenerator<Uint8Array> {
    let size = start;
    let reported = 0;
    for await (const chunk of chunks) {
      yield chunk;
      if (Date.now() - reported > 100) {
        reported = Date.now();
        report();
      }
      throwIfCancelled(signal);
      // Too much data fails the hash check, and must not fill the disk first.
      if ((size += chunk.length) > file.bytes) return;
    }
  }
  await writeFile(partial, watched(), { flag: start > 0 ? 'a' : 'w', flush: true }).catch((error: unknown) => {
    throw diskError(error, 'write', partial);
  });
  if (fileSize(partial) < file.bytes) throw new Error(`${file.name} ended early`);
}

async function hashOf(path: string, file: HubFile, signal?: AbortSignal): Promise<string> {
  const hash = file.hash.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${file.bytes}\0`);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
    throwIfCancelled(signal);
    hash.update(chunk);
  }
  return hash.digest('hex');
}

function requireSpace(name: string, needed: number): void {
  const { bavail, bsize, blocks } = statfsSync(downloadFolder(name));
  // Some network file systems report no size at all.
  if (blocks === 0 || needed <= bavail * bsize) return;
  const shortage = `${name} needs ${formatBytes(needed)}, but ${hubCache()} has ${formatBytes(bavail * bsize)} free`;
  throw new LapaError('disk', `The disk is too full: ${shortage}. Make room, or set HF_HOME to another disk.`);
}
