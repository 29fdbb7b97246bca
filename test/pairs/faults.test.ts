import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as limits from '../../src/pairs/limits';
import { readPairs } from '../../src/pairs/read';
import { jsonLines, newFolder, PAIRS, read, readPath, write } from './files';

describe('quotes', () => {
  it('that open a TSV row are text, and swallow no row', async () => {
    const rows = [
      ['"Fast is vague', 'Say how fast it is.'],
      ['The gap is small.', 'The gap measures 2"'],
      ['"Slow is vague too', 'Do not just say slow"'],
      ['"Soon" is no date.', 'Give a date, not "soon".'],
    ];
    const { pairs } = await read('a.tsv', ['source\ttarget', ...rows.map((row) => row.join('\t'))].join('\n'));
    expect(pairs).toEqual(rows);
  });

  it('in a CSV hold commas, quotes and line breaks, and later rows keep their lines', async () => {
    const content = '\ufeffsource,target\r\n"Stop, then look.","Say ""stop""\r\nand look."\r\nNo target here.,\r\n';
    const { pairs, report } = await read('a.csv', content);
    expect(pairs).toEqual([['Stop, then look.', 'Say "stop" and look.']]);
    expect(report).toMatchObject({ rows: 2, rejected: [{ line: 4, reason: 'empty target' }] });
  });

  it('that are never closed cost only their own row', async () => {
    const content = 'source,target\n"Fast is vague,Say how fast.\n"Stop, now.",Halt now.\n';
    const { pairs, report } = await read('a.csv', content);
    expect(pairs).toEqual([['Stop, now.', 'Halt now.']]);
    expect(report.rejected).toEqual([{ line: 2, reason: 'a quoted cell is not closed properly' }]);
  });
});

describe('bad rows', () => {
  it('are listed by line, and counted by reason', async () => {
    const rows = [
      'source,target',
      'Open the lid.,Lift the lid.',
      'Close the lid.,',
      ',Shut the lid.',
      'First, wash it.,Wash it first.',
      `${'long '.repeat(400)},Too long.`,
      'Dry the lid.,#REF!',
      'Dry the lid.,42',
      'Dry the caf\ufffd.,Wipe it.',
      'Keep the lid.,Keep the lid.',
      'keep the lid,Keep the lid.',
    ];
    const { pairs, report } = await read('a.csv', rows.join('\n'));
    expect(pairs).toEqual([['Open the lid.', 'Lift the lid.'], ['keep the lid', 'Keep the lid.']]);
    expect(report.rejected.map(({ line, reason }) => `${line}: ${reason}`)).toEqual([
      '3: empty target',
      '4: empty source',
      '5: more cells than columns, so a separator in the text may need quotes',
      '6: source longer than 1500 characters',
      '7: spreadsheet error in place of the target',
      '8: no words in the target',
      '9: damaged characters in the source',
    ]);
    expect(report.dropped['target is the same as the source']).toBe(1);
    expect(report.pairs + Object.values(report.dropped).reduce((a, b) => a + b)).toBe(report.rows);
  });

  it('include an unquoted comma that shifts the cells into an empty last column', async () => {
    const content = 'source,target,notes\nOpen it.,Lift it.,\nFirst, wash it.,Wash it first.,\nDry it.,Wipe it.,\n';
    expect((await read('a.csv', content)).report.rejected).toMatchObject([{ line: 3 }]);
  });

  it('of JSON Lines leave the others readable, even the first', async () => {
    const content = `{"source": "Cut off\n\n${jsonLines([{ source: 'Go now.', target: 'Leave now.' }, 7, { x: 1 }])}`;
    const { pairs, report } = await read('a.jsonl', content);
    expect(pairs).toEqual([['Go now.', 'Leave now.']]);
    expect(report.rejected.map(({ line }) => line)).toEqual([1, 4, 5]);
  });

  it('are all counted, though only the first are listed', async () => {
    const { report } = await read('a.csv', `source,target\nGo now.,Leave now.\n${'No target.,\n'.repeat(500)}`);
    expect(report.dropped).toEqual({ 'empty target': 500 });
    expect(report.rejected).toHaveLength(limits.MAX_LISTED_ROWS);
  });
});

describe('a file that cannot be used', () => {
  it.each([
    ['a.csv', '', 'no-pairs', 'a.csv has no pairs: it is empty'],
    ['a.jsonl', '\n', 'no-pairs', 'a.jsonl has no usable pair'],
    ['a.csv', 'source,target\n', 'no-pairs', 'no rows of data'],
    ['a.csv', 'source,target\nOnly a source.,\n', 'no-pairs', 'empty target (1)'],
    ['a.txt', 'First, stop the pump.\nThen, open it.\nLast, dry it.\n', 'no-pairs', '--target-file'],
    ['a.jsonl', jsonLines([{ text: 'Stop the pump.', kind: 'docs' }]), 'no-pairs', 'a column of sources'],
    ['a.json', '[\n{"source": "a",\n"target": "b" "c"}]', 'bad-file', 'not valid JSON at line 3'],
    ['a.csv', Buffer.from('source,target\nA café.,A bar.', 'latin1'), 'bad-file', 'line 2. Save it as UTF-8'],
    ['a.txt', Buffer.from('\ufeffsource\ttarget', 'utf16le'), 'bad-file', 'Save it as UTF-8'],
    ['a.xlsx', 'source,target', 'bad-file', 'not an Excel workbook'],
    ['a.xls', 'x', 'bad-file', 'Save the pairs as .xlsx'],
  ])('%s, case %#, gets one clear message', async (name, content, code, message) => {
    await expect(read(name, content)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  });

  it('is missing, or a folder', async () => {
    await expect(readPath(join(newFolder(), 'a.csv'))).rejects.toMatchObject({ code: 'missing-file' });
    await expect(readPath(newFolder())).rejects.toThrow('is a folder');
  });

  it.each([
    ['a.csv', limits.MAX_FILE_BYTES], ['a.json', limits.MAX_JSON_BYTES], ['a.xlsx', limits.MAX_WORKBOOK_BYTES],
  ])('%s is over its size limit', async (name, limit) => {
    const path = write(name, '');
    truncateSync(path, limit + 1);
    const message = expect.stringContaining(`limit of ${limit / limits.MEGABYTE} MB`);
    await expect(readPath(path)).rejects.toMatchObject({ code: 'limit', message });
  });

  it('has too many lines', async () => {
    await expect(read('a.csv', '\n'.repeat(limits.MAX_LINES + 1))).rejects.toMatchObject({ code: 'limit' });
  });
});

it('can be cancelled', async () => {
  const path = write('a.jsonl', jsonLines(PAIRS));
  await expect(readPairs({ path }, AbortSignal.abort())).rejects.toMatchObject({ code: 'cancelled' });
});
