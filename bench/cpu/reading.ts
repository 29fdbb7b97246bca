import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { toJsonLines } from '../../src/pairs/jsonLines';
import type { Pair } from '../../src/protocol/pairs';
import { Contender } from '../systems/contender';
import { memory, type Row, timing } from '../systems/report';
import { corpus } from './subject';

const [COPIES, PAIRS_A_COPY] = [100, 10_000];
const FORMATS: Record<string, (pairs: Pair[]) => string> = {
  csv: (pairs) => `${Papa.unparse(pairs, { header: false })}\r\n`,
  jsonl: toJsonLines,
};

/** A million different pairs in each format, read in a new process. */
export async function reading(): Promise<Row[]> {
  const pairs = (await corpus('train')).slice(0, PAIRS_A_COPY);
  const rows = [];
  for (const [format, write] of Object.entries(FORMATS)) {
    const folder = mkdtempSync(join(tmpdir(), 'lapa-bench-'));
    const path = join(folder, `pairs.${format}`);
    for (let copy = 0; copy < COPIES; copy++) {
      appendFileSync(path, write(pairs.map(({ source, target }) => ({ source: `${copy} ${source}`, target }))));
    }
    const size = memory(statSync(path).size);
    const lapa = Contender.lapa();
    const { length, seconds, peakBytes } = await lapa.call('read', { path }).finally(() => lapa.close());
    rmSync(folder, { recursive: true });
    rows.push({ File: format, Pairs: String(length), Size: size, Time: timing(seconds), Memory: memory(peakBytes) });
  }
  return rows;
}
