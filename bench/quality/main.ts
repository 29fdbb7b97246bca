// The figures of docs/quality.md, which says how to call each part.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { toJsonLines } from '../../src/pairs/jsonLines';
import type { JobContext } from '../../src/protocol/jobs';
import { STRENGTHS } from '../../src/protocol/rewriting';
import { printTable } from '../systems/report';
import { rejectionRows } from './checks';
import { houseStyleRows } from './house';
import { labelRows, sheetOf } from './labelling';
import { styleRows } from './styles';
import { coverageRows, readLines, suggest } from './suggestions';

const WORKSPACE = resolve('.cache', 'quality');

function writeLines(name: string, items: object[]): void {
  writeFileSync(join(WORKSPACE, name), toJsonLines(items));
}

function print(title: string, columns: readonly string[], rows: string[][]): void {
  const headings = ['', ...columns];
  printTable(title, rows.map((cells) => Object.fromEntries(cells.map((cell, index) => [headings[index], cell]))));
}

export async function main(args: string[]): Promise<void> {
  const {
    positionals: [part, file],
    values: { adapter, threads, test },
  } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      adapter: { type: 'string', default: 'general' },
      threads: { type: 'string' },
      test: { type: 'boolean' },
    },
  });
  mkdirSync(WORKSPACE, { recursive: true });
  const context: JobContext = {
    workspace: WORKSPACE,
    resources: resolve('resources'),
    runtime: { threads: threads === undefined ? undefined : Number(threads) },
    emit: () => undefined,
    signal: new AbortController().signal,
  };

  if (part === 'suggestions' && file) {
    const suggested = await suggest(readLines(file), adapter, context);
    const sheet = sheetOf(suggested);
    writeLines('suggestions.jsonl', suggested);
    writeLines('key.jsonl', sheet);
    writeLines(
      'sheet.jsonl',
      sheet.map(({ id, source, rewrite }) => ({ id, source, rewrite })),
    );
    print('Top suggestions', STRENGTHS, coverageRows(suggested));
  } else if (part === 'labels' && file) {
    print('Labels', STRENGTHS, labelRows(readLines(join(WORKSPACE, 'key.jsonl')), readLines(file)));
  } else if (part === 'checks') {
    print(
      'Checks',
      ['Rejected by the guards', 'By guards and judge'],
      await rejectionRows(test ? 'test' : 'valid', adapter, context),
    );
  } else if (part === 'house') {
    print('House style', ['Measured'], await houseStyleRows(test ? 'test' : 'tune', context));
  } else if (part === 'styles') {
    printTable('Styles', await styleRows(test ? 'test' : 'valid', context));
  } else {
    throw new Error('Name a part: suggestions FILE, labels FILE, checks, house or styles.');
  }
}
