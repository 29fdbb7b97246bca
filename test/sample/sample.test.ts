import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readPairs, toPairs } from '../../src/pairs/read';
import { bareText } from '../../src/pairs/text';
import { checkRules, HOUSE_RULES } from './houseRules';

const { records, report } = await readPairs({ path: join(__dirname, '../../resources/sample/house-style.csv') });
const pairs = toPairs(records);
const [test, tune] = ['unseen-test.txt', 'unseen-tune.txt'].map((name) =>
  readFileSync(join(__dirname, name), 'utf8').trim().split(/\r?\n/),
);

describe('the rule checker', () => {
  const source = 'Users cannot simply click a folder.';

  it('finds no rule followed in a copy', () => {
    expect(checkRules(source, source)).toEqual({ applicable: HOUSE_RULES.map(({ name }) => name), followed: [] });
  });

  it('wants the house term, not just any other word', () => {
    expect(checkRules(source, 'People can’t pick a directory.').followed).toEqual([
      'directory', 'contraction', 'no simply',
    ]);
  });
});

describe('the sample', () => {
  it('has 100 pairs and no bad row', () => {
    expect(report).toMatchObject({ rows: 100, pairs: 100, rejected: [] });
  });

  it('follows every rule in every pair', () => {
    for (const { source, target } of pairs) {
      const { applicable, followed } = checkRules(source, target);
      expect(applicable, source).not.toEqual([]);
      expect(followed, source).toEqual(applicable);
    }
  });

  it.each(HOUSE_RULES)('shows $name often in the first 32 pairs and in the unseen sentences', ({ name }) => {
    const showing = (sources: string[]) => sources.filter((text) => checkRules(text, text).applicable.includes(name));
    expect(showing(pairs.slice(0, 32).map(({ source }) => source)).length).toBeGreaterThanOrEqual(8);
    expect(showing(test).length).toBeGreaterThanOrEqual(10);
    expect(showing(tune).length).toBeGreaterThanOrEqual(6);
  });

  it('keeps the unseen sentences apart from the pairs and from each other', () => {
    expect([test.length, tune.length]).toEqual([50, 30]);
    expect(new Set([...pairs.map(({ source }) => source), ...test, ...tune].map(bareText)).size).toBe(180);
  });
});
