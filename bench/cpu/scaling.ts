import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Pair } from '../../src/protocol/pairs';
import { writePairs } from '../systems/cli';
import type { Reply } from '../systems/contender';
import { BATCH_SIZE, decodeRounds } from '../systems/races';
import { memory, type Row, timing } from '../systems/report';
import { corpus, type Subject } from './subject';

const [PAIRS, SENTENCES] = [32, 16];

/** One pass of the whole fine-tuning job, loading and validation included. */
async function fineTune(subject: Subject, pairs: Pair[]): Promise<Reply> {
  const workspace = mkdtempSync(join(tmpdir(), 'lapa-bench-'));
  const lapa = await subject.lapa();
  try {
    const path = writePairs(workspace, 'pairs', pairs);
    const settings = { backbone: subject.files.name, from: 'none', epochs: 1, batchSize: BATCH_SIZE, assess: false };
    return await lapa.call('fineTune', { workspace, name: 'scaling', file: { path }, ...settings });
  } finally {
    await lapa.close();
    rmSync(workspace, { recursive: true });
  }
}

function growth(work: string, small: Reply, large: Reply): Row {
  return {
    Work: work,
    Time: `${timing(small.seconds)}, ${timing(large.seconds)}`,
    'Time grew by': (large.seconds / small.seconds).toFixed(1),
    'Peak memory': `${memory(small.peakBytes)}, ${memory(large.peakBytes)}`,
    'Memory grew by': (large.peakBytes! / small.peakBytes!).toFixed(2),
  };
}

export async function scaling(subject: Subject): Promise<Row[]> {
  const [pairs, sources] = [await corpus('train'), await subject.sources()];
  const lapa = await subject.lapa();
  const rounds = [1, SENTENCES, 10 * SENTENCES].map((count) => sources.slice(0, count));
  const [[, few, many]] = await decodeRounds([lapa], rounds);
  await lapa.close();
  const short = await fineTune(subject, pairs.slice(0, PAIRS));
  const long = await fineTune(subject, pairs.slice(0, 10 * PAIRS));
  return [
    growth(`Fine-tuning on ${PAIRS} and ${10 * PAIRS} pairs`, short, long),
    growth(`Decoding ${SENTENCES} and ${10 * SENTENCES} sentences`, few, many),
  ];
}
