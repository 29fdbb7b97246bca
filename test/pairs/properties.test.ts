import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { alignSentences } from '../../src/pairs/align';
import { delimitedRows } from '../../src/pairs/formats/delimited';
import { jsonTable } from '../../src/pairs/formats/json';
import { LapaError } from '../../src/protocol/errors';
import { jsonLines, read } from './files';

const SEEDED = { seed: 9, numRuns: 200 };
const textOf = (units: string[], maxLength = 12) => fc.string({ unit: fc.constantFrom(...units), maxLength });
const word = fc.constantFrom('pump', 'seal,', 'café', '"slow"', 'lid;', "isn't", '{x}', '[a]', 'a\\b', '2"', '🎉ok');
const sentence = fc.array(word, { minLength: 2, maxLength: 8 }).map((words) => `Check the ${words.join(' ')}.`);
const pairs = fc.array(fc.tuple(sentence, sentence).filter(([a, b]) => a !== b), { minLength: 2, maxLength: 8 });

it('parses whatever a standard CSV writer writes, and knows each row’s line', () => {
  const rows = fc.array(fc.array(textOf([...'a é",;|\n']), { minLength: 2, maxLength: 4 }), { minLength: 1 });
  fc.assert(fc.property(rows, fc.constantFrom(',', ';', '|', '\t'), (cells, delimiter) => {
    const written = cells.map((row) => Papa.unparse([row], { delimiter }));
    const lineOf = (index: number) => ['', ...written.slice(0, index)].join('\n').split('\n').length;
    expect([...delimitedRows(written.join('\n').split('\n'), delimiter)]).toEqual(
      cells.map((row, index) => ({ line: lineOf(index), cells: row })),
    );
  }), SEEDED);
});

it('keeps every row of a raw TSV, whatever quotes it holds', () => {
  const cell = textOf([...'a "']);
  // A quote that opens a last cell, with one that closes the next first cell, is a proper cell of two lines.
  fc.assert(fc.property(fc.array(fc.tuple(cell, cell.map((text) => `a${text}`))), (rows) => {
    const parsed = [...delimitedRows(rows.map((row) => row.join('\t')), '\t')];
    expect(parsed.map(({ cells }) => cells.length)).toEqual(rows.map(() => 2));
  }), SEEDED);
});

it('finds the line of each record of a JSON document', () => {
  const records = fc.array(fc.record({ source: fc.string(), target: fc.jsonValue({ maxDepth: 2 }) }), { minLength: 1 });
  fc.assert(fc.property(records, fc.boolean(), (list, wrapped) => {
    const document = wrapped ? { title: 'pairs', tags: ['a', '['], pairs: list, last: [1] } : list;
    const lines = JSON.stringify(document, null, 1).split('\n');
    const starts = lines.flatMap((line, index) => (line === (wrapped ? '  {' : ' {') ? [index + 1] : []));
    expect([...jsonTable(lines, 'a.json').rows()].map(({ line }) => line)).toEqual(starts);
  }), SEEDED);
});

it('reads back the pairs of any format, with or without a header', async () => {
  const writers: [string, (rows: string[][]) => string][] = [
    ['a.csv', (rows) => Papa.unparse(rows)],
    ['a.csv', (rows) => Papa.unparse(rows, { delimiter: ';' })],
    ['a.csv', (rows) => Papa.unparse([['Before', 'After'], ...rows], { delimiter: ';' })],
    ['a.tsv', (rows) => rows.map((row) => row.join('\t')).join('\n')],
    ['a.txt', (rows) => rows.map((row) => row.join('\n')).join('\n---\n')],
    ['a.jsonl', (rows) => jsonLines(rows.map(([source, target]) => ({ source, target })))],
    ['a.json', (rows) => JSON.stringify(rows, null, 2)],
  ];
  await fc.assert(fc.asyncProperty(pairs, fc.constantFrom(...writers), async (rows, [name, write]) => {
    expect((await read(name, write(rows))).pairs).toEqual(rows);
  }), { ...SEEDED, numRuns: 500 });
});

it('answers any content with pairs or a one-line error', async () => {
  const noise = textOf([...'\n\t,;"[]{}:', 'source', 'target', '"source"', 'A word. ', '1', 'null', '***'], 30);
  const content = fc.oneof(noise, fc.json(), fc.uint8Array());
  const name = fc.constantFrom('a.csv', 'a.tsv', 'a.txt', 'a.json', 'a.jsonl', 'a.xlsx');
  await fc.assert(fc.asyncProperty(name, content, async (...file) => {
    const result = await read(...file).catch((error) => error);
    if (result instanceof LapaError) expect(result.message).not.toContain('\n');
    else expect(result.pairs.length).toBeGreaterThan(0);
  }), { ...SEEDED, numRuns: 1000 });
});

it('aligns without losing, repeating or reordering a sentence', () => {
  fc.assert(fc.property(fc.array(sentence), fc.array(sentence), (before, after) => {
    const alignments = alignSentences(before, after);
    expect(alignments.flatMap((item) => item.before)).toEqual(before);
    expect(alignments.flatMap((item) => item.after)).toEqual(after);
  }), SEEDED);
});
