import { scoreSystems } from '../metrics/scores';
import type { CompareRequest, CompareResult, ComparedSystem } from '../protocol/comparison';
import { LapaError, throwIfCancelled } from '../protocol/errors';
import type { JobContext } from '../protocol/jobs';
import { findAdapter, type FoundAdapter } from '../workspace/adapters';
import { loadJudge, loadParaphraser } from './loaded';
import { offeredFor } from './offered';
import { requireWhole } from './options';
import { loadPairs } from './pairs';

/** One bar for every adapter, so that their shares can be compared. */
const MEANING_KEPT = 0.5;

type Measured = Pick<ComparedSystem, 'name' | 'outputs' | 'meaningKept' | 'millisecondsPerSentence'>;

export async function compare(request: CompareRequest, context: JobContext): Promise<CompareResult> {
  if (request.adapters.length === 0) throw new LapaError('usage', 'Name at least one adapter to compare.');
  const limit = request.limit === undefined ? undefined : requireWhole('The limit', request.limit, 1, 1e9);
  const adapters = request.adapters.map((name) => findAdapter(context, name));
  const { records, report } = await loadPairs(request.file, context);
  const sources = records.slice(0, limit).map(({ source }) => source);
  const references = records.slice(0, limit).map(({ targets }) => targets);

  const measured: Measured[] = [];
  const names = distinctNames(adapters);
  for (const [index, adapter] of adapters.entries())
    measured.push(await measure(names[index], adapter, sources, request, context));
  const { systems, signature, warnings } = scoreSystems(sources, references, measured);
  const copying = { meaningKept: request.raw ? undefined : 100, millisecondsPerSentence: 0 };
  return {
    systems: systems.map((system, index) => ({ ...(measured[index] ?? copying), ...system })),
    sources,
    references,
    raw: request.raw ?? false,
    signature,
    warnings,
    report,
  };
}

/** Adapters from different folders can share a name, and `copy` is the baseline's. */
function distinctNames(adapters: FoundAdapter[]): string[] {
  const taken = new Set(['copy']);
  return adapters.map(({ name }) => {
    let distinct = name;
    for (let number = 2; taken.has(distinct); number++) distinct = `${name} (${number})`;
    taken.add(distinct);
    return distinct;
  });
}

async function measure(
  name: string,
  adapter: FoundAdapter,
  sources: string[],
  request: CompareRequest,
  context: JobContext,
): Promise<Measured> {
  const { style } = adapter.metadata;
  const strength = request.strength ?? style.strength;
  const paraphraser = await loadParaphraser(adapter, context);
  const judge = request.raw ? undefined : await loadJudge(context);
  const stage = `Rewriting with ${name}`;

  const began = performance.now();
  const outputs = request.raw
    ? await paraphraser.topBeams(sources, strength, context.signal, (done) =>
        context.emit({ type: 'progress', stage, done, total: sources.length }),
      )
    : await offeredFor(sources, { paraphraser, style, strength }, context, stage);
  const millisecondsPerSentence = (performance.now() - began) / sources.length;
  if (!judge) return { name, outputs, millisecondsPerSentence };

  let kept = 0;
  for (const [index, output] of outputs.entries()) {
    throwIfCancelled(context.signal);
    if (output === sources[index] || (await judge.sameMeaning([[sources[index], output]]))[0] >= MEANING_KEPT) kept++;
    context.emit({ type: 'progress', stage: `Judging ${name}`, done: index + 1, total: outputs.length });
  }
  return { name, outputs, millisecondsPerSentence, meaningKept: (100 * kept) / outputs.length };
}
