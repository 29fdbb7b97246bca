import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { appendPairs } from '../../src/pairs/store';
import { newFolder, PAIRS, readPath, write } from './files';

const FIXTURE = join(__dirname, 'fixtures/stored-v1.jsonl');
const [first, second] = PAIRS.map(([source, target]) => ({ source, target }));
const append = async (path, pair) => (await appendPairs(path, [pair])).total;

it('creates the file, counts its pairs and stores each only once', async () => {
  const path = join(newFolder(), '.lapa', 'accepted.jsonl');
  expect(await append(path, first)).toBe(1);
  expect(await append(path, second)).toBe(2);
  expect(await append(path, first)).toBe(2);
  expect((await readPath(path)).pairs).toEqual(PAIRS.slice(0, 2));
  expect(JSON.parse(readFileSync(path, 'utf8').split('\n')[0])).toEqual({ ...first, format: 1 });
});

it('opens and extends a file of format 1', async () => {
  const path = write('a.jsonl', readFileSync(FIXTURE));
  expect(await append(path, second)).toBe(3);
  expect((await readPath(path)).pairs).toEqual([
    PAIRS[0], ['The seal wears out over time.', 'Over time, the seal wears out.'], PAIRS[1],
  ]);
});

it('keeps a line that was cut off, and starts a new one after it', async () => {
  const path = write('a.jsonl', '{"source":"Cut of');
  expect(await append(path, first)).toBe(1);
  expect(await readPath(path)).toMatchObject({ pairs: [PAIRS[0]], report: { rejected: [{ line: 1 }] } });
});

it('names a file that cannot be written', async () => {
  await expect(append(newFolder(), first)).rejects.toMatchObject({ code: 'disk' });
});
