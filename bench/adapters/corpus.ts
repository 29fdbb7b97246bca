import { join } from 'node:path';
import { Random } from '../../src/pairs/random';
import { readPairs, toPairs } from '../../src/pairs/read';
import type { Pair } from '../../src/protocol/pairs';
import { joined, withEmphasis, withSpans } from './augment';

export type Split = 'train' | 'valid' | 'test';

export function corpusFile(style: string, split: Split): string {
  return join('resources', 'corpus', `prose-${style}`, `${split}.jsonl`);
}

export async function corpusPairs(style: string, split: Split): Promise<Pair[]> {
  return toPairs((await readPairs({ path: corpusFile(style, split) })).records);
}

const STRENGTH_SHARES = { light: 0.3, medium: 0.47, strong: 0.23 };

/** Pairs of all three strengths, some with markup added and some joined. */
export async function generalPairs(split: Split, count: number): Promise<Pair[]> {
  const random = new Random(count);
  const mixed: Pair[] = [];
  for (const [style, share] of Object.entries(STRENGTH_SHARES)) {
    const all = random.shuffled(await corpusPairs(style, split));
    const size = Math.round(share * count);
    const spare = all.slice(size);
    for (let pair of all.slice(0, size)) {
      if (random.next() < 0.12 && spare.length > 0) pair = joined(pair, random.pick(spare), random) ?? pair;
      if (random.next() < 0.2) pair = withSpans(pair, random);
      if (random.next() < 0.15) pair = withEmphasis(pair, random);
      mixed.push(pair);
    }
  }
  return random.shuffled(mixed);
}
