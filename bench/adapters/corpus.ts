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

/** Sometimes joined with one of `spare`, and sometimes with markup added. */
export function augmented(pair: Pair, spare: Pair[], random: Random): Pair {
  if (random.next() < 0.12 && spare.length > 0) pair = joined(pair, random.pick(spare), random) ?? pair;
  if (random.next() < 0.2) pair = withSpans(pair, random);
  if (random.next() < 0.15) pair = withEmphasis(pair, random);
  return pair;
}

/** Deals out a split's pairs, so that a later stage of training gets those that earlier ones did not. */
export class Dealer {
  private readonly left = new Map<string, Pair[]>();

  constructor(private readonly split: Split) {}

  /** Augmented and shuffled. `sizes` says how many of each style. */
  async deal(sizes: Record<string, number>): Promise<Pair[]> {
    const random = new Random(Object.values(sizes).reduce((total, size) => total + size));
    const mixed: Pair[] = [];
    for (const [style, size] of Object.entries(sizes)) {
      const all = random.shuffled(this.left.get(style) ?? (await corpusPairs(style, this.split)));
      const spare = all.slice(size);
      this.left.set(style, spare);
      mixed.push(...all.slice(0, size).map((pair) => augmented(pair, spare, random)));
    }
    return random.shuffled(mixed);
  }
}
