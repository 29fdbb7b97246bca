// Replacing an adapter keeps the old file, since it may be hours of training or another run's result.
import { createReadStream, existsSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { makeIgnoredFolder, namesIn, writeAtomically } from '../disk/files';
import { withLock } from '../disk/lock';

const KEPT_VERSIONS = 5;
const VERSION_FILE = /^(\d+)\.safetensors$/;

function historyFolder(path: string): string {
  return join(dirname(path), '.previous', basename(path, '.safetensors'));
}

function versionNumbers(path: string): number[] {
  const digits = namesIn(historyFolder(path)).flatMap((name) => VERSION_FILE.exec(name)?.[1] ?? []);
  return digits.map(Number).sort((a, b) => b - a);
}

function versionPath(path: string, number: number): string {
  return join(historyFolder(path), `${number}.safetensors`);
}

/** The files that the adapter at `path` replaced, newest first. */
export function previousVersions(path: string): string[] {
  return versionNumbers(path).map((number) => versionPath(path, number));
}

export async function replaceKeepingHistory(
  path: string,
  content: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  await withLock(dirname(path), async () => {
    await writeAtomically(path, content, async () => {
      if (!existsSync(path)) return;
      makeIgnoredFolder(dirname(historyFolder(path)));
      await writeAtomically(versionPath(path, (versionNumbers(path)[0] ?? 0) + 1), contentOf(path));
    });
    for (const old of previousVersions(path).slice(KEPT_VERSIONS)) await rm(old, { force: true });
  });
}

/** Lets a renamed adapter keep its history, unless the new name has one. */
export function moveHistory(from: string, to: string): void {
  const [source, target] = [from, to].map(historyFolder);
  if (existsSync(source) && !existsSync(target)) renameSync(source, target);
}

/** The file is opened only when it is read. */
export async function* contentOf(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: 2 ** 20 });
}
