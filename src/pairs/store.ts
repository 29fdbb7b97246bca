import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Pair } from '../protocol/pairs';
import { diskError } from '../disk/files';
import { toJsonLines } from './jsonLines';

/** The version that each line carries. The lines are plain JSON Lines records, so `readPairs` opens them. */
const PAIRS_FORMAT = 1;

/** A pair from git history also says where it came from, for the user's review. */
export interface StoredPair extends Pair {
  file?: string;
  commit?: string;
}

/** Only ever appends, so the user's own edits to the file are kept, and so are another window's lines. */
export async function appendPairs(path: string, pairs: StoredPair[]): Promise<{ added: number; total: number }> {
  try {
    const existing = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return '';
      throw error;
    });
    const known = new Set(existing.split('\n').flatMap(storedKeys));
    const fresh = pairs.filter((pair) => !known.has(keyOf(pair)) && known.add(keyOf(pair)));
    if (fresh.length > 0) {
      const lines = toJsonLines(fresh.map((pair) => ({ ...pair, format: PAIRS_FORMAT })));
      await mkdir(dirname(path), { recursive: true });
      await appendFile(path, (existing && !existing.endsWith('\n') ? '\n' : '') + lines);
    }
    return { added: fresh.length, total: known.size };
  } catch (error) {
    throw diskError(error, 'write', path);
  }
}

function keyOf({ source, target }: Pair): string {
  return JSON.stringify([source, target]);
}

/** A damaged line counts for nothing here. Reading the file reports it. */
function storedKeys(line: string): string[] {
  try {
    const { source, target, targets = [target] } = JSON.parse(line.trim());
    return source ? targets.filter(Boolean).map((each: string) => keyOf({ source, target: each })) : [];
  } catch {
    return [];
  }
}
