import { existsSync, mkdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfCancelled } from '../protocol/errors';
import { namesIn, writing } from './files';
import { isOwnedName, ownedName, ownerHasExited } from './owners';

const HEARTBEAT_MS = 10_000;
/** For an owner on another machine, or whose process id was reused. Longer than any step that blocks the thread. */
const SILENCE_MS = 5 * 60_000;

export interface Lock {
  /** True once another process has taken over, as it may while this one is suspended. */
  wasTaken(): boolean;
  release(): void;
}

/**
 * Locks a folder among processes. Each contender adds a file of its own and then looks for others,
 * so two can never both win, and a dead owner's lock is passed over at once.
 */
export function tryLock(folder: string): Lock | undefined {
  const own = join(folder, ownedName('lock'));
  writing(folder, () => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(own, '');
  });
  const others = locksIn(folder).filter(({ path }) => path !== own);
  if (others.some(({ live }) => live)) {
    rmSync(own, { force: true });
    return undefined;
  }
  for (const { path } of others) rmSync(path, { force: true });

  const heartbeat = setInterval(() => utimes(own, new Date(), new Date(), () => undefined), HEARTBEAT_MS).unref();
  let released = false;
  return {
    wasTaken: () => !released && !existsSync(own),
    release: () => {
      released = true;
      clearInterval(heartbeat);
      rmSync(own, { force: true });
    },
  };
}

export function isLocked(folder: string): boolean {
  return locksIn(folder).some(({ live }) => live);
}

/** Waits for the folder's lock, and holds it during `work`. */
export async function withLock<T>(
  folder: string,
  work: () => Promise<T>,
  { signal, onWait }: { signal?: AbortSignal; onWait?: () => void } = {},
): Promise<T> {
  let lock;
  while (!(lock = tryLock(folder))) {
    onWait?.();
    // At random, or two contenders could keep seeing each other.
    await sleep(50 + Math.random() * 200);
    throwIfCancelled(signal);
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}

function locksIn(folder: string): { path: string; live: boolean }[] {
  return namesIn(folder).filter((name) => isOwnedName(name, 'lock')).map((name) => {
    const path = join(folder, name);
    const heard = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return { path, live: Date.now() - heard < SILENCE_MS && !ownerHasExited(name) };
  });
}
