// What the start is meta-trained on: many small sets of pairs, each in a style of its own.
import { Random } from '../../src/pairs/random';
import type { Pair } from '../../src/protocol/pairs';
import { augmented, corpusPairs, type Split } from './corpus';
import { houseStyle, termSwaps } from './houseStyles';

const STYLES = ['light', 'medium', 'strong', 'plain', 'formal', 'concise'];
/** Each group rewrites the same sentences. */
const SIBLINGS = [['light', 'medium'], ['strong', 'plain', 'formal', 'concise']];
const FAMILY_SIZE = 32;
const HOUSE_SHARE = 0.35;

/** Each family's pairs carry its name as their `domain`, which is how meta-training tells tasks apart. */
export async function familyPairs(split: Split, families: number): Promise<Pair[]> {
  const random = new Random(families);
  const corpus = new Map<string, Pair[]>();
  for (const style of STYLES) corpus.set(style, await corpusPairs(style, split));
  const swaps = termSwaps(await corpusPairs('light', 'train'));
  const unchanged = corpus.get('light')!.map((pair) => ({ ...pair, target: pair.source }));

  // Most house styles change nothing but what their rules name.
  const house = (): Pair[] =>
    houseStyle(random.next() < 0.5 ? unchanged : corpus.get(random.pick(STYLES))!, swaps, FAMILY_SIZE, random);
  // Any version of a sentence can be the source of any other: formal to plain, or terse to wordy.
  const register = (): Pair[] => {
    const style = random.pick(STYLES);
    const siblings = SIBLINGS.find((group) => group.includes(style))!;
    const [from, to] = random.shuffled([style, random.pick(siblings)]);
    const sources = new Map(corpus.get(from)!.map(({ source, target }) => [source, target]));
    const pairs = random.shuffled(corpus.get(to)!);
    const backwards = from === to && random.next() < 0.35;
    return pairs
      .filter(({ domain, source }) => domain === pairs[0].domain && sources.has(source))
      .slice(0, FAMILY_SIZE)
      .map(({ source, target }) => ({ source: from === to ? source : sources.get(source)!, target }))
      .map((pair) => (backwards ? { source: pair.target, target: pair.source } : pair));
  };

  const made: Pair[][] = [];
  while (made.length < families) {
    const pairs = random.next() < HOUSE_SHARE ? house() : register();
    if (pairs.length >= 0.75 * FAMILY_SIZE) made.push(pairs);
  }
  return made.flatMap((pairs, index) =>
    pairs.map((pair) => ({ ...augmented(pair, [], random), domain: `${split} ${index}` })),
  );
}
