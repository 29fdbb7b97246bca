import { expect, test } from 'vitest';
import { findSentences } from '../../src/prose/document';
import { MAX_PASSAGE_CHARACTERS, MAX_SELECTION_CHARACTERS, MAX_SENTENCE_WORDS } from '../../src/prose/limits';
import { maskedOf, rangeOf, rewritten } from './helpers';

const language = 'markdown';
const sentenceOf = (count) => `We ${'check it and '.repeat(count / 3 - 2)}rest before the audit closes.`;

test.each([
  ['Der Bericht kommt morgen.', /English/],
  ['明日は休みです。', /English/],
  ['   ', /No prose/],
  ['---', /No prose/],
  ['', /No prose/],
  ['`only code here`', /No prose/],
])('"%s" gets a notice', async (text, notice) => {
  const canEncode = (character) => character < '\x7f';
  expect(await findSentences(text, { language, canEncode }))
    .toEqual({ sentences: [], notice: expect.stringMatching(notice) });
});

test('sentences that cannot be rewritten stay in order, with the reason', async () => {
  const text = `Thanks. Das ist nicht gut. ${sentenceOf(90)} ${sentenceOf(MAX_SENTENCE_WORDS + 3)}`;
  const { sentences } = await findSentences(text, { language });
  expect(sentences.map(({ skipped }) => skipped?.match(/short|English|long/)[0]))
    .toEqual(['short', 'English', undefined, 'long']);
});

test('a 3,000-word selection is read whole', async () => {
  expect(await maskedOf(`${sentenceOf(30)} `.repeat(100), language)).toHaveLength(100);
});

test('exactly the selected sentence changes after emoji and accents', async () => {
  const text = '🧑‍🔬 Café note. The test passed 🎉 today.';
  const selection = rangeOf(text, 'The test passed 🎉 today.');
  expect(await rewritten(text, language, () => 'Today the test passed ⟦1⟧.', { selection }))
    .toBe('🧑‍🔬 Café note. Today the test passed 🎉.');
});

test.each([
  ['|Stop the pump. Log the result.', ['Stop the pump.']],
  ['Stop the pump.| Log the result.', ['Stop the pump.']],
  ['Stop the pump. |Log the result.', ['Log the result.']],
  ['Stop the pump. Log the\nresult. |', ['Log the result.']],
  ['|- Stop the pump.', ['Stop the pump.']],
  ['Stop the pump.\n|\nLog the result.', []],
])('the cursor in %j', async (marked, expected) => {
  const start = marked.indexOf('|');
  expect(await maskedOf(marked.replace('|', ''), language, { selection: { start, end: start } })).toEqual(expected);
});

test('a selection that misses only punctuation takes the whole sentence, and no neighbour', async () => {
  const text = 'Stop the pump. Log the result. Go home now.';
  const { sentences } = await findSentences(text, { language, selection: rangeOf(text, '. Log the result') });
  expect(sentences.map(({ source, focus }) => [source, focus])).toEqual([['Log the result.', undefined]]);
});

test.each([
  ['markdown', (body) => `\`\`\`\n${body}\`\`\`\n`, (line) => `${line}\n\n`],
  ['latex', (body) => `\\begin{verbatim}\n${body}\\end{verbatim}\n`, (line) => `${line}\n\n`],
  ['html', (body) => `<pre>${body}</pre>`, (line) => `<p>${line}</p>`],
  ['c', (body) => `R"(${body})";\n`, (line) => `// ${line}\n\n`],
])('%s: a selection in a document past the passage limit is read in context', async (id, code, line) => {
  const filler = line('Some other words stand here.').repeat(MAX_PASSAGE_CHARACTERS / 25);
  const half = line('More code stands here.').repeat(500);
  const text = filler + code(half + line('This is not prose.') + half) + line('This is the one.') + filler;
  expect(await maskedOf(text, id, { selection: rangeOf(text, 'This is the one.') })).toEqual(['This is the one.']);
  expect(await maskedOf(text, id, { selection: rangeOf(text, 'This is not prose.') })).toEqual([]);
});

test('too much text is refused by name', async () => {
  await expect(findSentences('a'.repeat(MAX_SELECTION_CHARACTERS + 1), { language }))
    .rejects.toMatchObject({ code: 'limit', message: expect.stringContaining('The selection has 300,001') });
  await expect(findSentences('a '.repeat(MAX_PASSAGE_CHARACTERS), { language, selection: { start: 0, end: 0 } }))
    .rejects.toMatchObject({ code: 'limit', message: expect.stringContaining('unbroken text') });
});
