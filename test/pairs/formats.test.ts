import { dirname, join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { jsonLines, PAIRS, read, readPath, write } from './files';

const table = (rows: unknown[][], delimiter = ',') => `${Papa.unparse(rows, { delimiter, newline: '\n' })}\n`;
const rawTabs = (rows: unknown[][]) => rows.map((row) => `${row.join('\t')}\n`).join('');
const HEADER = ['source', 'target'];
const CLEAN = table([HEADER, ...PAIRS]);
const OBJECTS = PAIRS.map(([source, target]) => ({ source, target }));
const [SOURCES, TARGETS] = [0, 1].map((side) => PAIRS.map((pair) => pair[side]));
const OTHER = ['The valve is closed.', 'Lunch is served at noon.'];

it.each([
  ['clean', 'a.csv', CLEAN],
  ['semicolons', 'a.csv', table([HEADER, ...PAIRS], ';')],
  ['semicolons and no header', 'a.csv', table(PAIRS, ';')],
  ['a sep line', 'a.csv', `sep=;\n${table([HEADER, ...PAIRS], ';')}`],
  ['pipes', 'a.txt', table(PAIRS, '|')],
  ['tabs under the wrong extension', 'a.csv', rawTabs(PAIRS)],
  ['commas in a text file', 'a.txt', table(PAIRS)],
  ['a byte order mark and CRLF', 'A.CSV', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['CR', 'a.csv', CLEAN.replaceAll('\n', '\r')],
  ['no final line break', 'a.csv', CLEAN.trimEnd()],
  ['a title', 'a.csv', `Pump manual, second draft\n,\n${CLEAN}`],
  ['a title and no header', 'a.csv', `Pump manual\n\n${table(PAIRS)}`],
  ['no header', 'a.csv', table(PAIRS)],
  ['an unknown header', 'a.csv', table([['Our text', 'Editor’s text'], ...PAIRS])],
  ['blank rows', 'a.csv', `\n${CLEAN.replaceAll('\n', '\n,\n \n')}`],
  ['spaces after commas', 'a.csv',
    PAIRS.map((pair) => pair.map((text) => table([[text]]).trim()).join(', ')).join('\n')],
  ['odd spaces and decomposed accents', 'a.csv', CLEAN.replace(' the', '\u00a0 the\u200b').normalize('NFD')],
  ['a repeated header', 'a.csv', table([HEADER, PAIRS[0], HEADER, ...PAIRS.slice(1)])],
  ['other names, target first', 'a.csv', table([[' AFTER ', 'Before'], ...PAIRS.map((pair) => pair.toReversed())])],
  ['one known name', 'a.csv', table([['Rewrite', 'Sentence'], ...PAIRS.map((pair) => pair.toReversed())])],
  ['extra columns', 'a.csv', table([
    ['ID', 'Source', 'Original text', 'Notes', 'Rewrite (approved)', 'label'],
    ...PAIRS.map(([source, target], id) => [id, 'manual', source, 'Looks fine to me.', target, 'safety']),
  ])],
  ['numbered rows and no header', 'a.csv', table(PAIRS.map((pair, id) => [id, ...pair]))],
  ['quoted TSV', 'a.tsv', table([HEADER, ...PAIRS], '\t')],
  ['raw TSV', 'a.tsv', rawTabs([HEADER, ...PAIRS])],
  ['JSON Lines', 'a.jsonl', jsonLines(OBJECTS)],
  ['JSON Lines named .json', 'a.json', jsonLines(OBJECTS)],
  ['JSON Lines of lists', 'a.jsonl', jsonLines(PAIRS)],
  ['JSON Lines with mixed keys', 'a.jsonl', jsonLines([
    OBJECTS[0], { Source: SOURCES[1], Target: TARGETS[1] }, { targets: [TARGETS[2]], source: SOURCES[2], id: 7 },
  ])],
  ['a JSON list', 'a.json', JSON.stringify(OBJECTS)],
  ['a JSON list named .jsonl', 'a.jsonl', JSON.stringify(OBJECTS, null, 2)],
  ['a JSON list with a record a line', 'a.json', `[${OBJECTS.map((each) => JSON.stringify(each)).join(',\n')}\n]`],
  ['a JSON list of lists', 'a.json', JSON.stringify(PAIRS, null, 2)],
  ['a wrapped JSON list', 'a.json', JSON.stringify({ authors: [{ name: 'x' }], data: OBJECTS })],
  ['JSON columns', 'a.json', JSON.stringify({ before: SOURCES, after: TARGETS })],
  ['two lines and a rule', 'a.txt', PAIRS.map((pair) => `${pair.join('\n')}\n*******\n`).join('')],
  ['two lines and a blank one', 'a.txt', PAIRS.map((pair) => pair.join('\n')).join('\n\n')],
])('reads the same pairs from a file with %s', async (_, name, content) => {
  const { pairs, report } = await read(name, content);
  expect(pairs).toEqual(PAIRS);
  expect(report).toMatchObject({ rows: 3, pairs: 3, aligned: 0, rejected: [] });
});

it.each([
  ['is_duplicate', 'a.tsv', table([
    ['id', 'qid1', 'qid2', 'question1', 'question2', 'is_duplicate'],
    [0, 1, 2, ...OTHER, 0], ...PAIRS.map((pair) => [1, 3, 4, ...pair, 1]),
  ], '\t')],
  ['Quality', 'a.txt', rawTabs([
    ['\ufeffQuality', '#1 ID', '#2 ID', '#1 String', '#2 String'],
    [0, 11, 12, ...OTHER], ...PAIRS.map((pair) => [1, 13, 14, ...pair]),
  ])],
  ['votes', 'a.txt', rawTabs([[...OTHER, '(3,6)', 'x.test'], ...PAIRS.map((pair) => [...pair, '(4,6)', 'x.test'])])],
  ['an id and a label', 'a.csv', table([[1, ...OTHER, 0], ...PAIRS.map((pair) => [1, ...pair, 1])])],
  ['exported numbers', 'a.csv', table([[...OTHER, '0.0E+00'], ...PAIRS.map((pair) => [...pair, '1.0'])])],
  ['scores', 'a.csv', table([[...OTHER, '3.8'], ...PAIRS.map((pair) => [...pair, '4.0'])])],
  ['scores with decimal commas', 'a.csv', table([[...OTHER, '3,8'], ...PAIRS.map((pair) => [...pair, '4,25'])], ';')],
  ['booleans', 'a.jsonl', jsonLines([...PAIRS, OTHER].map(([sentence1, sentence2], index) => (
    { sentence1, sentence2, paraphrase: index < 3 }
  )))],
])('leaves out rows labelled as not paraphrases by %s', async (_, name, content) => {
  const { pairs, report } = await read(name, content);
  expect(pairs).toEqual(PAIRS);
  expect(report).toMatchObject({ rows: 4, dropped: { 'labelled as not a paraphrase': 1 }, rejected: [] });
});

describe('several targets', () => {
  const record = { source: SOURCES[0], targets: TARGETS.slice(0, 2) };

  it('stay in one record with their domain', async () => {
    expect((await read('a.jsonl', jsonLines([{ ...record, domain: 'manuals' }]))).records).toEqual([
      { ...record, domain: 'manuals' },
    ]);
  });

  it('come from numbered columns', async () => {
    const content = table([['source', 'Target 1', 'Target 2'], [record.source, ...record.targets]]);
    expect((await read('a.csv', content)).records).toEqual([record]);
  });

  it('come from the captions of one image', async () => {
    const captions = [[1, SOURCES[0]], [2, SOURCES[2]], [1, TARGETS[0]], [1, TARGETS[1]], [2, TARGETS[2]]];
    const annotations = captions.map(([image_id, caption], id) => ({ image_id, id, caption }));
    const { records } = await read('a.json', JSON.stringify({ images: [{ id: 1 }, { id: 2 }], annotations }));
    expect(records).toEqual([record, { source: SOURCES[2], targets: [TARGETS[2]] }]);
  });
});

describe('parallel files', () => {
  const both = (sourceName: string, targetName: string, targets = TARGETS) => {
    const source = write(sourceName, `${SOURCES.join('\r\n')}\r\n\r\n`);
    return [source, write(targetName, targets.join('\n'), dirname(source))];
  };

  it.each([['a.src', 'a.tgt'], ['train.source', 'train.target'], ['before.txt', 'after.txt']])(
    'finds %s and %s from either one',
    async (sourceName, targetName) => {
      for (const path of both(sourceName, targetName)) expect((await readPath(path)).pairs).toEqual(PAIRS);
    },
  );

  it('takes any second file that is named, and otherwise names the flag', async () => {
    const [path, targetPath] = both('one.txt', 'two.txt');
    expect((await readPath(path, { targetPath })).pairs).toEqual(PAIRS);
    await expect(readPath(targetPath)).rejects.toThrow('--target-file');
  });

  it('refuses files of different lengths', async () => {
    const [path] = both('a.src', 'a.tgt', TARGETS.slice(1));
    await expect(readPath(path)).rejects.toThrow('a.src has 3 lines and a.tgt has 2');
  });
});

it('reads the sheet of pairs in a workbook, and reports its rows by their numbers', async () => {
  const { pairs, report } = await readPath(join(__dirname, 'fixtures/pairs.xlsx'));
  expect(pairs).toEqual(PAIRS);
  expect(report.rejected.map(({ line }) => line)).toEqual([8, 9]);
  expect(report.dropped['on another sheet (Older)']).toBe(1);
});

describe('ambiguous columns', () => {
  const rows = PAIRS.map(([source, target]) => ['Some other words here.', source, target]);
  const content = table([['Draft A', 'Draft B', 'Draft C'], ...rows]);

  it('names the flags, and gives the editor a preview', async () => {
    await expect(read('a.csv', content)).rejects.toMatchObject({
      code: 'ambiguous-columns',
      message: expect.stringContaining('--source-column and --target-column'),
      details: { columns: ['Draft A', 'Draft B', 'Draft C'], preview: rows },
    });
    await expect(read('a.csv', table(rows))).rejects.toMatchObject({ details: { columns: ['1', '2', '3'] } });
  });

  it('does not choose between two likely targets', async () => {
    const choice = table([['original', 'edited', 'final'], ...rows]);
    await expect(read('a.csv', choice)).rejects.toMatchObject({ code: 'ambiguous-columns' });
  });

  it('takes names or positions', async () => {
    expect((await read('a.csv', content, { sourceColumn: 'draft b', targetColumn: 'Draft C' })).pairs).toEqual(PAIRS);
    expect((await read('a.csv', content, { sourceColumn: '2', targetColumn: '3' })).pairs).toEqual(PAIRS);
  });

  it('refuses a column that is not there, or the same one twice', async () => {
    await expect(read('a.csv', content, { sourceColumn: 'x' })).rejects.toThrow('Its columns are "Draft A"');
    await expect(read('a.csv', content, { sourceColumn: '2', targetColumn: 'Draft B' })).rejects.toThrow('different');
  });
});
