import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fineTune } from '../../src/jobs/fineTune';
import { paraphrase } from '../../src/jobs/paraphrase';
import { readPairs, toPairs } from '../../src/pairs/read';
import type { JobContext } from '../../src/protocol/jobs';
import { checkRules } from '../../test/sample/houseRules';
import { writePairs } from '../systems/cli';
import { percent } from './suggestions';

const PAIRS = 32;

/** Fine-tunes on the sample's first pairs with default settings, and counts the rules that top suggestions follow. */
export async function houseStyleRows(split: 'tune' | 'test', context: JobContext): Promise<string[][]> {
  const { records } = await readPairs({ path: join(context.resources, 'sample', 'house-style.csv') });
  const path = writePairs(context.workspace, 'house', toPairs(records).slice(0, PAIRS));
  const began = performance.now();
  await fineTune({ name: 'house', file: { path } }, context);
  const rows = [[`Fine-tuning on ${PAIRS} pairs`, `${Math.round((performance.now() - began) / 1000)} s`]];

  const sources = readFileSync(join('test', 'sample', `unseen-${split}.txt`), 'utf8')
    .trim()
    .split('\n');
  for (const adapter of ['general', 'house']) {
    const rewrites = (await paraphrase({ text: sources.join('\n\n'), adapter, count: 1 }, context)).text.split('\n\n');
    writeFileSync(join(context.workspace, `house-${adapter}.txt`), rewrites.join('\n'));
    const checked = sources.map((source, index) => checkRules(source, rewrites[index]));
    const [followed, applicable] = (['followed', 'applicable'] as const).map(
      (key) => checked.flatMap((rules) => rules[key]).length,
    );
    rows.push([`Rules followed by ${adapter}`, percent(followed, applicable)]);
  }
  return rows;
}
