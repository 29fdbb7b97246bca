import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { readPairs, toPairs } from '../../src/pairs/read';
import type { PairsFile } from '../../src/protocol/pairs';

const root = mkdtempSync(join(tmpdir(), 'lapa-pairs-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const newFolder = () => mkdtempSync(join(root, 'case-'));

export function write(name: string, content: string | Uint8Array, folder = newFolder()): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Reads a file, with each pair as `[source, target]`. */
export async function readPath(path: string, options: Partial<PairsFile> = {}) {
  const { records, report } = await readPairs({ path, ...options });
  return { records, report, pairs: toPairs(records).map(({ source, target }) => [source, target]) };
}

export const read = (name: string, content: string | Uint8Array, options?: Partial<PairsFile>) =>
  readPath(write(name, content), options);

export const jsonLines = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const PAIRS = [
  ['Stop the pump before you open it.', 'Before you open the pump, stop it.'],
  ['The café calls this "slow" mode.', 'At the café, this is "slow" mode.'],
  ['Check the seal; it wears out.', 'The seal wears out, so check it.'],
];
