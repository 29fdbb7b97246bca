import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { oneLine, shellWord, table } from '../../src/cli/output';
import { Progress } from '../../src/cli/progress';
import { Reporter } from '../../src/cli/reporter';

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function progressOn(isTTY) {
  const written = [];
  return { written, progress: new Progress({ isTTY, columns: 34, write: (text) => written.push(text) }) };
}

test('a terminal gets a bar that fits its width, below the lines that stay', () => {
  const { written, progress } = progressOn(true);
  progress.update('Step', '5/10, loss 1.000', 0.5);
  progress.say('Kept.');
  progress.clear();
  const [bar, erase] = [`\r${'█'.repeat(10)}${'░'.repeat(10)} Step: 5/10, \x1b[K`, '\r\x1b[K'];
  expect(written).toEqual([bar, erase, 'Kept.\n', bar, erase]);
});

test('a log gets a plain line now and then', () => {
  const { written, progress } = progressOn(false);
  for (let second = 0; second < 40; second++, vi.advanceTimersByTime(1000)) progress.update('Step', `${second}`, 0.5);
  progress.clear();
  expect(written).toEqual(['Step: 15\n', 'Step: 30\n']);
});

test('the report of a file says how many pairs came from aligning, and what was left out', () => {
  const { written, progress } = progressOn(false);
  const report = { path: 'a.csv', rows: 400, pairs: 1300, aligned: 1200, dropped: { duplicate: 2 }, rejected: [] };
  new Reporter(progress).show({ type: 'pairs', report });
  expect(written).toEqual([
    'a.csv: 1,300 pairs from 400 rows, 1,200 of them aligned from paragraphs.\n  Left out: duplicate (2).\n',
  ]);
});

test('names stay text in a line, a table and a suggested command', () => {
  expect(oneLine('a\n\x1b[2Jb')).toBe('a [2Jb');
  expect(
    table([
      ['Name', 'Pairs'],
      ['a\nb', '7'],
      ['longer', '1,200'],
    ]),
  ).toEqual(['Name    Pairs', 'a b         7', 'longer  1,200']);
  expect(['plain', '$(alert)', "it's"].map(shellWord)).toEqual(['plain', "'$(alert)'", "'it'\\''s'"]);
});
