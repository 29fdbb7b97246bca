import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/pairs/random';
import { splitRecords, withoutSources } from '../../src/pairs/split';

const recordsOf = (sources: string[]) => sources.map((source, index) => ({ source, targets: [`t${index}`] }));
const range = (length: number) => Array.from({ length }, (_, index) => index);

describe('splitting', () => {
  it('holds out the number asked for, and the seed chooses which', () => {
    const records = recordsOf(range(50).map((index) => `Source ${index}.`));
    expect(splitRecords(records, 10, 1).valid).toHaveLength(10);
    expect(splitRecords(records, 10, 1)).toEqual(splitRecords(records, 10, 1));
    expect(splitRecords(records, 10, 1)).not.toEqual(splitRecords(records, 10, 2));
  });

  it('loses nothing, always leaves something to train on, and puts no source on both sides', () => {
    const source = fc.tuple(fc.constantFrom('Item ', 'ITEM-'), fc.nat(8), fc.constantFrom('', '.', '?'));
    const sources = fc.array(source, { minLength: 1, maxLength: 40 });
    fc.assert(fc.property(sources, fc.nat(50), fc.nat(), (parts, count, seed) => {
      const { train, valid } = splitRecords(recordsOf(parts.map((each) => each.join(''))), count, seed);
      const numbers = (records) => records.map((record) => /\d/.exec(record.source)![0]);
      expect(train.length + valid.length).toBe(parts.length);
      expect(train.length).toBeGreaterThan(0);
      expect(numbers(train).filter((number) => numbers(valid).includes(number))).toEqual([]);
    }), { seed: 3 });
  });

  it('removes the sources of a separate validation file', () => {
    const records = recordsOf(['Stop the pump.', 'Open the lid.']);
    expect(withoutSources(records, recordsOf(['stop the pump']))).toEqual([records[1]]);
  });
});

describe('the generator', () => {
  it('gives each list of seeds its own stream', () => {
    const seeds = [[], [0], [0, 0], [1, 2], [2, 1], [0.5], [2 ** 32], ...range(1000).map((step) => [7, step])];
    expect(new Set(seeds.map((each) => new Random(...each).next())).size).toBe(seeds.length);
  });

  it('shuffles evenly, also in the first draws of neighbouring seeds', () => {
    const counts = new Map<string, number>();
    for (const step of range(6000)) {
      const order = new Random(1, step).shuffled([...'abc']).join('');
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    expect(counts.size).toBe(6);
    for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(100);
  });
});
