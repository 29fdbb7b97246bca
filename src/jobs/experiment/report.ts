import { join } from 'node:path';
import { scoreSystems } from '../../metrics/scores';
import { preprocessed } from '../../models/encoding';
import { toJsonLines } from '../../pairs/jsonLines';
import { tidy } from '../../pairs/text';
import type { ScoredSystem } from '../../protocol/comparison';
import type { ExperimentReport, ExperimentTable } from '../../protocol/experiments';
import type { JobContext } from '../../protocol/jobs';
import { writeAtomically } from '../../disk/files';
import { withLock } from '../../disk/lock';
import { chainOf } from './chain';
import { markdownOf } from './markdown';
import { cellsOf, type Plan } from './plan';
import { plotOf } from './plot';
import { groupsOf } from './points';
import type { Spec } from './spec';
import { STORE_FORMAT } from './store';
import { testOf, type Tested } from './testing';
import type { Outcome } from './trial';

interface Finished extends Tested {
  plan: Plan;
  stages: Outcome[];
}

/** Scores all that has finished, in any process. Under a lock, so the last of a job array leaves the whole report. */
export function writeReport(spec: Spec, plans: Plan[], folder: string, context: JobContext): Promise<ExperimentReport> {
  return withLock(
    folder,
    async () => {
      context.emit({ type: 'progress', stage: 'Scoring' });
      const finished = plans.flatMap((plan) => finishedOf(plan, context) ?? []);
      const write = (name: string, text: string): Promise<void> => writeAtomically(join(folder, name), text);
      const tables: ExperimentTable[] = [];
      for (const group of groupsOf(finished, ({ plan, lowerCasedWords }) => [
        spec.arms[plan.arm].test,
        lowerCasedWords,
      ])) {
        const { table, texts } = scored(group, spec);
        tables.push(table);
        for (const [name, lines] of texts)
          await write(`outputs/${name}.jsonl`, toJsonLines(lines));
      }
      const unfinished = cellsOf(spec)
        .map(({ name }) => name)
        .filter((name) => !finished.some(({ plan }) => plan.name === name));
      const markdown = markdownOf(spec, tables, unfinished);
      await write('results.json', `${JSON.stringify({ format: STORE_FORMAT, spec, tables, unfinished }, null, 2)}\n`);
      await write('plot.svg', plotOf(spec, tables));
      await write('results.md', `${markdown}\n![The scores as a plot](plot.svg)\n`);
      return { folder, markdown, tables, unfinished };
    },
    { signal: context.signal },
  );
}

function finishedOf(plan: Plan, context: JobContext): Finished | undefined {
  const { links, end } = chainOf(plan, context);
  const tested = end && testOf(plan, end, context).read();
  return tested && { ...tested, plan, stages: links.map(({ winner }) => winner!) };
}

/** Every text is preprocessed as the model's input was, or copying would be scored unfairly. */
function scored(group: Finished[], spec: Spec): { table: ExperimentTable; texts: [name: string, lines: object[]][] } {
  const [
    {
      plan: {
        arm,
        test: { records },
      },
      lowerCasedWords,
    },
  ] = group;
  const alike = (text: string): string => preprocessed(tidy(text), lowerCasedWords);
  const sources = records.map(({ source }) => alike(source));
  const references = records.map(({ targets }) => targets.map(alike));
  const outputs = group.map((each) => ({ name: each.plan.name, outputs: each.outputs.map(alike) }));
  const { systems, signature, warnings } = scoreSystems(sources, references, outputs);
  const scores = systems.map((system): Omit<ScoredSystem, 'outputs'> => Object.assign(system, { outputs: undefined }));
  const rows = group.map(({ plan: { arm, size, seed }, loss, stages }, index) => ({
    arm,
    size,
    seed,
    ...scores[index],
    loss,
    stages,
  }));
  return {
    table: {
      corpus: spec.arms[arm].test,
      sentences: records.length,
      lowerCasedWords,
      rows,
      copy: scores.at(-1)!,
      signature,
      warnings,
    },
    texts: outputs.map((system) => [
      system.name,
      system.outputs.map((output, index) => ({ source: sources[index], output, references: references[index] })),
    ]),
  };
}
