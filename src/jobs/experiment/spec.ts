import * as z from 'zod/mini';
import { adapterShapeSchema } from '../../protocol/adapters';
import { SCALES } from '../../protocol/experiments';
import { TRAINING_LIMITS } from '../../protocol/training';

export const SPEC_FORMAT = 1;
export const PLOTTED = ['ibleu', 'bleu2', 'bleu4', 'selfBleu', 'rouge1', 'rouge2', 'copyRate', 'loss'] as const;

/** Names become parts of file names, table cells and labels, and need escaping in none. */
const name = z
  .string()
  .check(z.regex(/^[a-z\d][a-z\d-]{0,39}$/, 'a name has up to 40 lower-case letters, digits and hyphens'));
const whole = (least: number, most = 1e9): z.ZodMiniInt => z.int().check(z.minimum(least), z.maximum(most));
const distinct = <T extends z.ZodMiniType>(item: T): z.ZodMiniArray<T> =>
  z.array(item).check(z.refine((items) => new Set(items).size === items.length, 'a value is listed twice'));
const rates = distinct(z.number().check(z.positive())).check(z.minLength(1));
const seeds = distinct(whole(0));
const figure = z.optional(z.number());

const corpusSchema = z.strictObject({
  train: z.optional(z.string()),
  valid: z.optional(z.string()),
  /** A number takes so many records off the end of `train`. */
  test: z.optional(z.union([z.string(), whole(1)], 'expected a file or a number of records')),
});

const anyStage = {
  corpus: name,
  pairs: z.optional(whole(2)),
  shuffle: z.optional(z.boolean()),
  /** Without it, validation is taken out of the stage's own pairs. */
  valid: z.optional(z.strictObject({ corpus: z.optional(name), pairs: z.optional(whole(1)) })),
  learningRates: rates,
};

const stageSchema = z.discriminatedUnion(
  'method',
  [
    z.strictObject({
      method: z.literal('fine-tune'),
      ...anyStage,
      epochs: z.optional(whole(1, TRAINING_LIMITS.epochs)),
      batchSize: z.optional(whole(1, TRAINING_LIMITS.batchSize)),
    }),
    z
      .strictObject({
        method: z.literal('meta-train'),
        ...anyStage,
        steps: whole(1, TRAINING_LIMITS.steps),
        order: z.literal([1, 2]),
        tasks: whole(1, TRAINING_LIMITS.tasks),
        shots: whole(1, TRAINING_LIMITS.shots),
        innerSteps: whole(1, TRAINING_LIMITS.innerSteps),
        innerBatchSize: z.optional(whole(1, TRAINING_LIMITS.innerBatchSize)),
        innerOptimizer: z.enum(['sgd', 'adamw']),
        innerLearningRates: rates,
        taskForm: z.enum(['domain', 'random']),
      })
      .check(z.refine((stage) => stage.order === 1 || stage.innerOptimizer === 'sgd', 'second order needs sgd')),
  ],
  'expected fine-tune or meta-train',
);

const armSchema = z.strictObject({
  start: z._default(z.string(), 'none'),
  trains: z.optional(adapterShapeSchema.shape.trains),
  stages: z.array(name),
  /** Pairs of the last stage. Zero leaves that stage out. */
  sizes: z.optional(
    distinct(whole(0).check(z.refine((size) => size !== 1, 'one pair is too few'))).check(z.minLength(1)),
  ),
  seeds: z.optional(seeds),
  test: name,
  against: z.optional(name),
  paper: z.optional(z.strictObject({ ibleu: figure, bleu2: figure, bleu4: figure, rouge1: figure, rouge2: figure })),
});

export const specSchema = z.strictObject({
  format: z.literal(SPEC_FORMAT),
  title: z.string(),
  notes: z.optional(z.string()),
  scale: z.enum(SCALES),
  backbone: z.string(),
  width: z.optional(adapterShapeSchema.shape.width),
  perLayer: z.optional(adapterShapeSchema.shape.perLayer),
  paperEncoding: z.optional(z.boolean()),
  seeds: z._default(seeds, [1]),
  testRecords: z.optional(whole(1)),
  plot: z._default(distinct(z.enum(PLOTTED)).check(z.minLength(1)), ['ibleu']),
  corpora: z.record(name, corpusSchema),
  stages: z.record(name, stageSchema),
  arms: z.record(name, armSchema),
});

export type Spec = z.infer<typeof specSchema>;
export type Stage = z.infer<typeof stageSchema>;
export type Arm = z.infer<typeof armSchema>;
export type Metric = (typeof PLOTTED)[number];

/** What the schema cannot see: names that lead nowhere, and fields that contradict each other. */
export function problemsOf({ corpora, stages, arms }: Spec): string[] {
  const problems: string[] = [];
  const demand = (holds: unknown, field: string, problem: string): void => {
    if (!holds) problems.push(`${field}: ${problem}`);
  };
  const demandSplit = (field: string, corpus: string, split: 'train' | 'valid' | 'test'): void => {
    demand(Object.hasOwn(corpora, corpus), field, `there is no corpus named ${corpus}`);
    demand(corpora[corpus]?.[split], field, `the corpus ${corpus} has no ${split} file`);
  };
  for (const [key, { test }] of Object.entries(corpora)) {
    if (typeof test === 'number') demandSplit(`corpora.${key}.test`, key, 'train');
  }
  for (const [key, { corpus, valid }] of Object.entries(stages)) {
    demandSplit(`stages.${key}.corpus`, corpus, 'train');
    if (valid) demandSplit(`stages.${key}.valid`, valid.corpus ?? corpus, 'valid');
  }
  demand(Object.keys(arms).length > 0, 'arms', 'there is none');
  for (const [key, arm] of Object.entries(arms)) {
    const field = `arms.${key}`;
    demand(key !== 'copy', field, 'that is the name of the baseline');
    demandSplit(`${field}.test`, arm.test, 'test');
    for (const stage of arm.stages)
      demand(Object.hasOwn(stages, stage), `${field}.stages`, `there is no stage named ${stage}`);
    demand(!arm.sizes || arm.stages.length > 0, `${field}.sizes`, 'sizes need a stage');
    demand(!arm.sizes || !arm.paper, `${field}.paper`, 'one figure cannot stand for several sizes');
    demand(!arm.trains || arm.start === 'none', `${field}.trains`, `the start, ${arm.start}, decides what is trained`);
    const comparable = !arm.against || (arm.against !== key && arms[arm.against]?.test === arm.test);
    demand(comparable, `${field}.against`, `${arm.against} is not another arm that is tested on ${arm.test}`);
  }
  return problems;
}
