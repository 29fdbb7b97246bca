import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TextRewrites } from '../../src/extension/panel/textRewrites';
import { wordDiff } from '../../src/panel/wordDiff';

describe('word diff', () => {
  test('joins neighbouring edits, and keeps contractions and emoji whole', () => {
    expect(wordDiff('Users do not wait 🧑‍🔬.', "Customers don't wait 🧑‍🚀.")).toEqual([
      { removed: 'Users do not', added: "Customers don't" },
      { same: ' wait' },
      { same: ' ' },
      { removed: '🧑‍🔬', added: '🧑‍🚀' },
      { same: '.' },
    ]);
  });

  test('a rewrapped line is no edit', () => {
    expect(wordDiff('Stop the\r\npump now.', 'Stop the pump\r\nnow.')).toEqual([{ same: 'Stop the pump\r\nnow.' }]);
  });

  test('loses nothing of either text but spacing', () => {
    const unspaced = (text) => text.replace(/\s/g, '');
    const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\r\n', '.', "'", 'é', '\u0301', '🎉', '\u200d') });
    fc.assert(
      fc.property(text, text, (before, after) => {
        const pieces = wordDiff(before, after);
        expect(unspaced(pieces.map((piece) => piece.same ?? piece.removed).join(''))).toBe(unspaced(before));
        expect(unspaced(pieces.map((piece) => piece.same ?? piece.added).join(''))).toBe(unspaced(after));
      }),
      { seed: 1 },
    );
  });
});

describe('columns', () => {
  const text = 'Stop the pump. You can make use of the cache. Log it.';
  const rangeOf = (part) => ({ start: text.indexOf(part), end: text.indexOf(part) + part.length });
  const sentence = (source, rewrite?, more = {}) => ({
    source,
    ...rangeOf(source),
    suggestions: rewrite ? [{ text: rewrite, change: 0.3, meaning: 0.9 }] : [],
    ...more,
  });
  const done = (...sentences) => ({ status: 'done', result: { sentences } });

  test('all stand for the same text when one adapter widens the selection', () => {
    const rewrites = new TextRewrites(['a', 'b'], text, rangeOf('make use of'));
    rewrites.outcomes[0] = done(sentence('make use of', 'use'));
    expect(rewrites.columns()).toMatchObject([{ rewrite: 'use' }, { status: 'waiting' }]);
    rewrites.outcomes[1] = done(
      sentence('You can make use of the cache.', 'The cache is there to use.', { widened: true }),
    );
    expect(rewrites.source).toBe('You can make use of the cache.');
    expect(rewrites.columns()).toMatchObject([
      { rewrite: 'You can use the cache.', notes: [] },
      { rewrite: 'The cache is there to use.', notes: ['Widened to the whole sentence.'] },
    ]);
  });

  test('say why sentences stay as written, and offer nothing where nothing changed', () => {
    const rewrites = new TextRewrites(['a', 'b', 'c'], text, rangeOf(text));
    const skipped = (source) => sentence(source, undefined, { skipped: 'Too short.' });
    rewrites.outcomes[0] = done(
      skipped('Stop the pump.'),
      sentence('You can make use of the cache.', 'Use the cache.'),
      skipped('Log it.'),
    );
    rewrites.outcomes[1] = done(skipped('Log it.'));
    rewrites.outcomes[2] = { status: 'failed', problem: 'The file is damaged.' };
    expect(rewrites.columns().map(({ rewrite, notes }) => [rewrite, notes])).toEqual([
      ['Stop the pump. Use the cache. Log it.', ['2 sentences left as written. Too short.']],
      [undefined, ['Too short.']],
      [undefined, ['The file is damaged.']],
    ]);
  });
});
