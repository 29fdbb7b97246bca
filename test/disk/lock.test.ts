import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isLocked, tryLock, withLock } from '../../src/disk/lock';
import { newFolder } from '../faults/processes';

const silence = (folder) => readdirSync(folder).forEach((name) => utimesSync(join(folder, name), 0, 0));

test('a lock has one holder, and leaves nothing behind', () => {
  const folder = newFolder();
  const lock = tryLock(folder);
  expect([isLocked(folder), tryLock(folder)]).toEqual([true, undefined]);
  lock.release();
  expect([isLocked(folder), lock.wasTaken(), readdirSync(folder)]).toEqual([false, false, []]);
});

test("another machine's lock holds until it falls silent", () => {
  const folder = newFolder();
  writeFileSync(join(folder, '.lapa-00000000-4194303-00000000.lock'), '');
  expect(tryLock(folder)).toBeUndefined();
  silence(folder);
  expect(tryLock(folder)).toBeDefined();
});

test('a holder that was suspended learns that it lost the lock', () => {
  const folder = newFolder();
  const first = tryLock(folder);
  silence(folder);
  const second = tryLock(folder);
  expect([first.wasTaken(), second.wasTaken()]).toEqual([true, false]);
  first.release();
  expect(isLocked(folder)).toBe(true);
});

test('a wait can be cancelled', async () => {
  const folder = newFolder();
  tryLock(folder);
  await expect(withLock(folder, async () => 1, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'cancelled',
  });
});
