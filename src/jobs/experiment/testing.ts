import type * as z from 'zod/mini';
import { Encoder } from '../../models/encoding';
import { Random } from '../../pairs/random';
import { toPairs } from '../../pairs/read';
import type { JobContext } from '../../protocol/jobs';
import { Paraphraser } from '../../rewriting/paraphraser';
import { BackboneObjective } from '../../training/objective';
import { readAdapterWeights } from '../../workspace/adapterFile';
import { loadEngine, loadGenerator } from '../loaded';
import { resolveStart } from '../training/start';
import { fitsModel } from '../training/tokenLimit';
import type { Origin, Plan } from './plan';
import { Entry, keyOf, testSchema } from './store';

export type Tested = z.infer<typeof testSchema>;

export function testOf({ test }: Plan, weights: Origin, { workspace }: JobContext): Entry<Tested> {
  return new Entry(workspace, keyOf([weights.key, test.key]), testSchema);
}

/** Stores the loss over all references and the top beam for each source, unless they are stored already. */
export async function finishTest(plan: Plan, origin: Origin, context: JobContext): Promise<void> {
  const entry = testOf(plan, origin, context);
  await entry.alone(plan.name, context, async () => {
    if (!entry.read()) await entry.write(await measure(plan, origin, context));
  });
}

async function measure(
  { name, test: { records } }: Plan,
  origin: Origin,
  context: JobContext,
): Promise<Omit<Tested, 'format'>> {
  const { emit, signal } = context;
  const stage = `Testing ${name}`;
  emit({ type: 'progress', stage });
  const start = await resolveStart({ name, ...origin.request }, context);
  const { backbone, shape, encoding, parent } = start;
  const objective = new BackboneObjective(await loadEngine('training', context), backbone, shape, { signal });
  const { layout, parameters } = objective;
  // A new adapter changes nothing whatever its seed, so this is the backbone as it was pretrained.
  const weights = parent ? readAdapterWeights(parent.path) : layout.split(layout.initial(new Random(0)));
  parameters.requireFit(weights, parent?.name ?? name);

  const encoder = new Encoder(backbone.tokenizer, encoding);
  const examples = toPairs(records).filter(fitsModel(start)).map((pair) => encoder.example(pair));
  const loss = await objective
    .loss(
      layout.join((key) => weights.get(key)!.data),
      examples,
    )
    .finally(() => objective.release());

  const paraphraser = new Paraphraser(await loadGenerator(backbone, shape, context), weights, encoding);
  const sources = records.map(({ source }) => source);
  const onProgress = (done: number): void => emit({ type: 'progress', stage, done, total: sources.length });
  const outputs = await paraphraser.topBeams(sources, parent?.metadata.style.strength ?? 'medium', signal, onProgress);
  return { loss, outputs, lowerCasedWords: encoding.lowerCasedWords };
}
