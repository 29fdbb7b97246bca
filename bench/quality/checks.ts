import { loadJudge, loadParaphraser } from '../../src/jobs/loaded';
import type { JobContext } from '../../src/protocol/jobs';
import type { Pair } from '../../src/protocol/pairs';
import { checkRewrite } from '../../src/rewriting/guards/check';
import { findAdapter } from '../../src/workspace/adapters';
import { corpusPairs, type Split } from '../adapters/corpus';
import { damage, DAMAGE_KINDS } from './damage';
import { percent } from './suggestions';

/** How often the guards, and the guards with the judge, reject good rewrites and damaged ones. */
export async function rejectionRows(split: Split, adapterName: string, context: JobContext): Promise<string[][]> {
  const adapter = findAdapter(context, adapterName);
  const { style } = adapter.metadata;
  const { encoder } = await loadParaphraser(adapter, context);
  const judge = await loadJudge(context);
  const rejections = async (pairs: Pair[]): Promise<number[]> => {
    const passed = pairs.filter((pair) => {
      const { source, target } = encoder.mask(pair);
      return checkRewrite(source, target, style, encoder.pieces) === undefined;
    });
    const meanings = await judge.sameMeaning(passed.map(({ source, target }) => [source, target]));
    return [
      pairs.length - passed.length,
      pairs.length - meanings.filter((meaning) => meaning >= style.judgeThreshold).length,
      pairs.length,
    ];
  };

  const references = await corpusPairs('medium', split);
  const counts: [string, number[]][] = [];
  for (const kind of DAMAGE_KINDS) {
    counts.push([
      kind,
      await rejections(
        references.flatMap(({ source, target }) => {
          const damaged = damage(source, target, kind);
          return damaged ? [{ source, target: damaged }] : [];
        }),
      ),
    ]);
  }
  counts.push(['All damaged', [0, 1, 2].map((column) => counts.reduce((total, [, own]) => total + own[column], 0))]);
  counts.push(['Good references', await rejections(references)]);
  return counts.map(([name, [guards, both, all]]) => [name, percent(guards, all), percent(both, all)]);
}
