import fc from 'fast-check';
import { expect, test } from 'vitest';
import { follow } from '../../src/extension/editing/follow';

const change = (rangeOffset, rangeLength, text) => ({ rangeOffset, rangeLength, text });
const range = { start: 10, end: 20 };

test.each([
  ['typing before', [change(0, 0, 'abc')], { start: 13, end: 23 }],
  ['typing at the start', [change(10, 0, 'abc')], { start: 13, end: 23 }],
  ['typing at the end', [change(20, 0, 'abc')], range],
  ['deleting up to the start', [change(5, 5, '')], { start: 5, end: 15 }],
  ['typing inside', [change(15, 0, 'abc')], { start: 10, end: 23 }],
  ['typing inside and undoing it', [change(15, 0, 'abc'), change(15, 3, '')], range],
  ['replacing all of it', [change(10, 10, 'abc')], { start: 10, end: 13 }],
  ['deleting across the start', [change(8, 4, '')], undefined],
  ['deleting across the end', [change(18, 4, '')], undefined],
])('%s', (_, changes, expected) => {
  expect(follow(range, changes)).toEqual(expected);
});

test('whatever is edited around a range, it goes on holding the same text', () => {
  const edit = fc.record({ before: fc.boolean(), at: fc.nat(), length: fc.nat(5), text: fc.string({ maxLength: 8 }) });
  const kept = 'The test passed 🎉 today.';
  const property = fc.property(fc.array(edit, { maxLength: 20 }), (edits) => {
    const sides = ['Café note. ', ' Next.'];
    const first = { start: sides[0].length, end: sides[0].length + kept.length };
    const changes = edits.map(({ before, at, length, text }) => {
      const side = before ? 0 : 1;
      const old = sides[side];
      const offset = at % (old.length + 1);
      const removed = Math.min(length, old.length - offset);
      sides[side] = old.slice(0, offset) + text + old.slice(offset + removed);
      return change(offset + (before ? 0 : sides[0].length + kept.length), removed, text);
    });
    expect(follow(first, changes)).toEqual({ start: sides[0].length, end: sides[0].length + kept.length });
  });
  fc.assert(property, { seed: 1 });
});
