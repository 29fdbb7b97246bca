import { expect, it } from 'vitest';
import { jsonLines, PAIRS, read } from './files';

const readParagraphs = (before: string[], after: string[], others: string[][] = []) =>
  read('a.jsonl', jsonLines([...others, [before.join(' '), after.join('\n')]]));
const [BEFORE, AFTER] = [0, 1].map((side) => PAIRS.map((pair) => pair[side]));

it('aligns paragraphs into sentence pairs, and counts them', async () => {
  const { pairs, report } = await readParagraphs(BEFORE, AFTER);
  expect(pairs).toEqual(PAIRS);
  expect(report).toMatchObject({ rows: 1, pairs: 3, aligned: 3 });
});

it('follows a split, a join, an unchanged sentence, a removed one and an added one', async () => {
  const split = ['Dr. Osei checks the hose, e.g. for leaks, and logs the result.',
    'Dr. Osei checks the hose, e.g. for leaks. She then logs the result.'];
  const joined = ['The filter is cheap. Replace it every month.', 'Replace the cheap filter every month.'];
  const { pairs, report } = await readParagraphs(
    ['Welcome to chapter two.', split[0], 'Wear gloves.', joined[0]],
    [split[1], 'Wear gloves.', joined[1], 'Call us with any questions.'],
  );
  expect(pairs).toEqual([split, joined]);
  expect(report.dropped).toEqual({ 'sentence with no counterpart': 2, 'target is the same as the source': 1 });
});

it('pairs sentences in the same place that share no word', async () => {
  const free = ['Commence forthwith.', 'Start right away.'];
  const { pairs } = await readParagraphs(BEFORE.toSpliced(1, 0, free[0]), AFTER.toSpliced(1, 0, free[1]));
  expect(pairs).toEqual(PAIRS.toSpliced(1, 0, free));
});

it('does not pair swapped sentences with each other', async () => {
  const { pairs } = await readParagraphs(BEFORE, [AFTER[0], AFTER[2], AFTER[1]]);
  expect(PAIRS).toEqual(expect.arrayContaining(pairs));
  expect(pairs).toHaveLength(2);
});

it('keeps a row of two sentences whole in a file of sentences, but aligns a longer one', async () => {
  expect((await readParagraphs(BEFORE.slice(1), AFTER.slice(1), PAIRS)).report).toMatchObject({ pairs: 4, aligned: 0 });
  expect((await readParagraphs(BEFORE, AFTER, PAIRS)).report).toMatchObject({ pairs: 6, aligned: 3 });
});
