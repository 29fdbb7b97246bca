// The last comparison on a file. It may have taken an hour, so it outlives a window reload.
import { readFile } from 'node:fs/promises';
import type { CompareResult } from '../../protocol/comparison';
import { parseJson } from '../../protocol/json';
import { writeAtomically } from '../../disk/files';

const FORMAT = 1;

export function saveComparison(path: string, result: CompareResult): Promise<void> {
  return writeAtomically(path, JSON.stringify({ format: FORMAT, result }));
}

/** Undefined if there is none that this version can read. */
export async function loadComparison(path: string): Promise<CompareResult | undefined> {
  const saved = parseJson(await readFile(path, 'utf8').catch(() => '')) as
    { format: number; result: CompareResult } | undefined;
  return saved?.format === FORMAT ? saved.result : undefined;
}
