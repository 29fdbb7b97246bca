import { describe, expect, it } from 'vitest';
import { tokenize13a } from '../../src/metrics/bleu';
import { scoreSystems } from '../../src/metrics/scores';
import { Random } from '../../src/pairs/random';
import fixture from './reference-scores.json';

describe.each(fixture.corpora)('against sacrebleu and rouge-score: $name', (corpus) => {
  it('gives the same tokens', () => {
    expect(corpus.outputs.map((output) => tokenize13a(output).join(' '))).toEqual(corpus.tokens);
  });

  it('gives the same scores, for the system and for copying', () => {
    const { systems } = scoreSystems(corpus.sources, corpus.references, [{ name: 'system', outputs: corpus.outputs }]);
    expect(systems.map(({ name }) => name)).toEqual(['system', 'copy']);
    [corpus.system, corpus.copy].forEach((expected, index) => {
      for (const [metric, value] of Object.entries(expected)) {
        expect(systems[index][metric], metric).toBeCloseTo(value, 9);
      }
      expect(systems[index].ibleu).toBeCloseTo(0.9 * expected.bleu4 - 0.1 * expected.selfBleu, 9);
    });
  });
});

function corpusOf(size: number) {
  const random = new Random(1);
  const sentence = () => Array.from({ length: 12 }, () => `w${random.int(500)}`).join(' ');
  const sources = Array.from({ length: size }, sentence);
  const references = sources.map(() => [sentence()]);
  /** Gives the reference for every nth source, and copies the others. */
  const rightEvery = (n: number) => sources.map((source, index) => (index % n === 0 ? references[index][0] : source));
  return { sources, references, rightEvery };
}

describe('the bootstrap', () => {
  const { sources, references, rightEvery } = corpusOf(400);
  const systems = [{ name: 'half', outputs: rightEvery(2) }, { name: 'twin', outputs: rightEvery(2) }];
  const result = scoreSystems(sources, references, systems);
  const [half] = result.systems;

  it('gives a share the interval that the binomial distribution predicts', () => {
    const margin = 100 * 1.96 * Math.sqrt(0.25 / 400);
    expect(half.copyRate).toBe(50);
    expect(Math.abs(half.intervals.copyRate[0] - (50 - margin))).toBeLessThan(0.75);
    expect(Math.abs(half.intervals.copyRate[1] - (50 + margin))).toBeLessThan(0.75);
  });

  it('is paired, so equal systems never differ and a better one always does', () => {
    expect(half.ibleuGains[0]).toEqual({ over: 'twin', gain: 0, interval: [0, 0] });
    const { over, gain, interval } = half.ibleuGains[1];
    expect(over).toBe('copy');
    expect(interval[0]).toBeGreaterThan(0);
    expect(gain).toBeGreaterThan(interval[0]);
    expect(gain).toBeLessThan(interval[1]);
  });

  it('repeats exactly, and has no warning on a large sample', () => {
    expect(scoreSystems(sources, references, systems)).toEqual(result);
    expect(result.warnings).toEqual([]);
  });
});

it('shows the size and the settings of a tiny sample, with warnings', () => {
  const result = scoreSystems(['Stop now', 'Go on', 'Look up'], [['Halt now'], ['Keep on'], ['Glance up']], []);
  expect(result.signature).toMatch(/^n:3\|nrefs:1\|case:lc\|.*tok:13a/);
  expect(result.warnings).toEqual([expect.stringContaining('Only 3 examples'), expect.stringContaining('four words')]);
});

it('counts an output that differs only in case or punctuation as a copy', () => {
  const outputs = ['stop the pump', 'Halt the pump.'];
  const { systems } = scoreSystems(['Stop the pump.', 'Stop the pump.'], [['a'], ['b']], [{ name: 'x', outputs }]);
  expect(systems.map(({ copyRate }) => copyRate)).toEqual([50, 100]);
});

it('refuses an empty sample, and outputs that do not match the sources', () => {
  expect(() => scoreSystems([], [], [])).toThrow('no pairs');
  expect(() => scoreSystems(['a'], [['b']], [{ name: 'x', outputs: [] }])).toThrow(RangeError);
});
