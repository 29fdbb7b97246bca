import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ExampleTable } from '../../src/extension/panel/exampleTable';
import { comparisonCsv, comparisonMarkdown } from '../../src/extension/panel/exports';
import { loadComparison, saveComparison } from '../../src/extension/panel/savedComparison';
import { differences } from '../../src/metrics/differences';
import { systemLabels } from '../../src/panel/scoreColumns';
import { comparison, examplePairs, HOSTILE, REWRITERS } from './fixtures';

const ALL = { search: '', order: 'file', page: 0 };
const numbers = (examples) => examples.map(({ number }) => number);

function exported(write, result) {
  return write({ ...result, file: 'pairs.csv', size: result.sources.length }, new ExampleTable(result).matching(ALL));
}

describe('examples', () => {
  const table = new ExampleTable(comparison(examplePairs(60), REWRITERS));

  test('sort by disagreement, and then in file order', () => {
    const sorted = table.matching({ ...ALL, order: 'disagreement' });
    expect(numbers(sorted.slice(0, 3))).toEqual([1, 4, 7]);
    expect(numbers(sorted.slice(-2))).toEqual([56, 59]);
    expect(numbers(table.matching(ALL).slice(0, 3))).toEqual([1, 2, 3]);
  });

  test('a search needs every word, in any text of the example, and is no pattern', () => {
    expect(numbers(table.matching({ ...ALL, search: ' ACCESS  58 ' }))).toEqual([58]);
    expect(table.page({ ...ALL, search: '.*' })).toMatchObject({ matches: 0, page: 0, examples: [] });
    const curly = new ExampleTable(comparison([['It isn’t here.', 'It is gone.']], REWRITERS));
    expect(curly.matching({ ...ALL, search: "isn't" })).toHaveLength(1);
  });

  test('a page past the end is the last one', () => {
    expect(table.page({ ...ALL, page: 9 })).toMatchObject({ page: 2, matches: 60, examples: { length: 10 } });
  });
});

test('differences name each pair once, and a winner only when the interval excludes zero', () => {
  const { house } = REWRITERS;
  const { systems } = comparison(examplePairs(30), { idle: (text) => text, copy: house });
  expect(differences(systems, systemLabels(systems)).map(({ pair, reading }) => [pair, reading])).toEqual([
    ['idle against copy', 'copy is ahead'],
    ['idle against Copy baseline', 'Too close to tell'],
    ['copy against Copy baseline', 'copy is ahead'],
  ]);
});

describe('exports', () => {
  const texts = [
    HOSTILE,
    '=1+1',
    '+1',
    '-1',
    '@SUM(A1)',
    ' =1\n+2',
    '\t=1',
    'a | b \\| `c` **d** &amp; "e", f',
    '![x](y)',
  ];
  const hostile = comparison(
    texts.map((text) => [text, text]),
    { '=cmd': (text) => text, '[a](command:x)': (text) => text },
  );
  const nodes = (node) => [node, ...(node.children ?? []).flatMap(nodes)];
  const parsed = (markdown) =>
    nodes(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
  const textOf = (cell) =>
    nodes(cell)
      .map(({ type, value }) => (type === 'html' && value === '<br>' ? '\n' : type === 'text' ? value : ''))
      .join('');

  test('no cell of the CSV is a formula', () => {
    const [header, ...rows] = Papa.parse(exported(comparisonCsv, hostile), { skipEmptyLines: true }).data;
    expect(header).toEqual(['No.', 'Source', 'Your rewrite', "'=cmd", '[a](command:x)', 'Disagreement']);
    expect(rows.map((row) => row[1].replace(/^'/, ''))).toEqual(texts);
    expect(rows.flat().filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
  });

  test('text stays text in the Markdown', () => {
    const all = parsed(exported(comparisonMarkdown, hostile));
    expect(
      all.filter(({ type, value }) => /link|image|strong/.test(type) || (type === 'html' && value !== '<br>')),
    ).toEqual([]);
    const rows = all.findLast(({ type }) => type === 'table').children.slice(1);
    expect(rows.map((row) => textOf(row.children[1]))).toEqual(texts.map((text) => text.trim()));
  });

  test('any sentence survives a Markdown cell', () => {
    const result = comparison([['a', 'b']], REWRITERS);
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'a \\|`*_[]()<>~$&#!;:\n') }), (middle) => {
        const source = `a${middle}a`;
        const table = parsed(exported(comparisonMarkdown, { ...result, sources: [source] })).findLast(
          ({ type }) => type === 'table',
        );
        expect(textOf(table.children[1].children[1])).toBe(source);
      }),
      { seed: 1 },
    );
  });

  test('the Markdown gives the sample size, the warnings, the settings and the baseline', () => {
    const markdown = exported(
      comparisonMarkdown,
      comparison(
        [
          ['Stop it', 'Halt it'],
          ['Go on', 'Carry on'],
          ['Sit down', 'Be seated'],
        ],
        REWRITERS,
      ),
    );
    for (const part of [
      '3 examples from pairs.csv',
      '> Only 3 examples',
      'fewer than four words',
      'tok:13a',
      '| Copy baseline |',
    ]) {
      expect(markdown).toContain(part);
    }
  });
});

describe('the saved comparison', () => {
  const fixture = join(import.meta.dirname, 'comparison-1.json');

  test('format 1 opens', async () => {
    const [example] = new ExampleTable(await loadComparison(fixture)).matching(ALL);
    expect(example.outputs[0]).toBe('The customer of desk 1 can open the directory at any time.');
  });

  test('comes back as it was, and is passed over when missing, cut short or newer', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lapa-panel-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'storage', 'comparison.json');
    const result = comparison(examplePairs(3), REWRITERS);
    expect(await loadComparison(path)).toBeUndefined();
    await saveComparison(path, result);
    expect(await loadComparison(path)).toEqual(result);
    for (const content of [readFileSync(path).subarray(0, 99), JSON.stringify({ format: 2, result })]) {
      writeFileSync(path, content);
      expect(await loadComparison(path)).toBeUndefined();
    }
  });
});
