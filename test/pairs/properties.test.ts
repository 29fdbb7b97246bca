import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { alignSentences } from '../../src/pairs/align';
import { delimitedRows } from '../../src/pairs/formats/delimited';
import { jsonTable } from '../../src/pairs/formats/json';
import { parallelTable } from '../../src/pairs/formats/plain';
import { parseBlobs, parseLog } from '../../src/pairs/history/git';
import { LapaError } from '../../src/protocol/errors';
import { jsonLines, read, write } from './files';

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

it('pairs parallel files line for line, whatever their line breaks and padding', async () => {
  const side = fc.oneof(sentence, fc.constantFrom('', ' ', 'a\tb'));
  const layout = fc.record({ ending: fc.constantFrom('\n', '\r\n', '\r'), padding: fc.nat(2), mark: fc.boolean() });
  const written = (lines: string[], { ending, padding, mark }) =>
    write('a.txt', (mark ? '\ufeff' : '') + lines.join(ending) + ending.repeat(padding));
  const files = fc.tuple(fc.array(fc.tuple(side, side)), fc.tuple(sentence, sentence), layout, layout);
  await fc.assert(fc.asyncProperty(files, async ([body, last, ...layouts]) => {
    const rows = [...body, last];
    const [sources, targets] = layouts.map((each, index) => written(rows.map((row) => row[index]), each));
    const found = [...(await parallelTable(sources, targets)).rows()];
    expect(found.slice(0, rows.length)).toEqual(rows.map((cells, index) => ({ line: index + 1, cells })));
    expect(found.slice(rows.length).flatMap(({ cells }) => cells).join('')).toBe('');
    const longer = written([...rows.map(([, target]) => target), ...last], layouts[1]);
    await expect(parallelTable(sources, longer)).rejects.toThrow('must match line for line');
  }), { ...SEEDED, numRuns: 100 });
});

const objectId = fc.string({ unit: fc.constantFrom(...'0123456789abcdef'), minLength: 40, maxLength: 40 });

it('reads the edits of plain files from a git log, whatever their paths look like', () => {
  const path = textOf([...'a é:\n\t/', ':100644 ', 'R100', 'f'.repeat(40)]).filter(Boolean);
  const change = fc.record({
    path,
    renamedFrom: fc.option(path),
    mode: fc.constantFrom('100644', '100755', '120000', '160000'),
    ids: fc.oneof(fc.tuple(objectId, objectId), objectId.map((id) => [id, id])),
  });
  const entry = ({ path, renamedFrom, mode, ids }) =>
    `:${mode} ${mode} ${ids.join(' ')} ${renamedFrom ? `R090\0${renamedFrom}` : 'M'}\0${path}\0`;
  fc.assert(fc.property(fc.array(fc.tuple(objectId, fc.array(change, { maxLength: 4 })), { maxLength: 4 }), (log) => {
    const output = log.map(([id, changes]) => `${id}\0\n${changes.map(entry).join('')}`).join('');
    expect(parseLog(output)).toEqual(log.map(([id, changes]) => ({
      id,
      revisions: changes
        .filter(({ mode, ids }) => mode.startsWith('100') && ids[0] !== ids[1])
        .map(({ path, ids: [before, after] }) => ({ path, before, after })),
    })));
  }), { ...SEEDED, numRuns: 100 });
});

it('reads the blobs that git prints, wherever the stream is cut', async () => {
  const id = 'f'.repeat(40);
  const blobs = fc.array(fc.option(textOf([...'a é🎉\n', `${id} missing\n`, ' blob 3\n']), { nil: undefined }));
  await fc.assert(fc.asyncProperty(blobs, fc.integer({ min: 1, max: 70 }), async (texts, size) => {
    const entry = (text) => (text === undefined ? 'missing' : `blob ${Buffer.byteLength(text)}\n${text}`);
    const output = Buffer.from(texts.map((text) => `${id} ${entry(text)}\n`).join(''));
    async function* chunks() {
      for (let start = 0; start < output.length; start += size) yield output.subarray(start, start + size);
    }
    const found = [];
    for await (const text of parseBlobs(chunks())) found.push(text);
    expect(found).toStrictEqual(texts);
  }), SEEDED);
});
