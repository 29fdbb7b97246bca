import * as z from 'zod/mini';
import { adapterMetadataSchema } from './adapters';

export const RUN_FORMAT = 1;

/** What a run began with, so that resuming it depends on no other adapter and on no default. */
export const runStartSchema = z.pick(adapterMetadataSchema, {
  backbone: true,
  shape: true,
  encoding: true,
  parent: true,
});

const heldOutScoresSchema = z.object({
  name: z.string(),
  bleu4: z.number(),
  selfBleu: z.number(),
  ibleu: z.number(),
  copyRate: z.number(),
  loss: z.optional(z.number()),
});

/** How a new adapter did on pairs that it was not trained on. */
const verdictSchema = z.object({
  outcome: z.enum(['better', 'unclear', 'worse']),
  /** A few plain sentences. */
  summary: z.string(),
  heldOutPairs: z.int(),
  adapter: heldOutScoresSchema,
  parent: z.optional(heldOutScoresSchema),
  copy: heldOutScoresSchema,
  /** How many of the user's own targets the guards and the judge would reject. */
  rejectedTargets: z.object({ rejected: z.int(), checked: z.int() }),
});

/** One line of a run's log. A resumed run logs `started` again, and its later steps replace those logged before. */
export const runEventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('started'),
    step: z.int(),
    totalSteps: z.int(),
    device: z.string(),
    trainPairs: z.int(),
    validPairs: z.int(),
  }),
  // In meta-training, `loss` is the query loss after adaptation and `lossBefore` the loss before it.
  z.object({
    type: z.literal('step'),
    step: z.int(),
    loss: z.number(),
    lossBefore: z.optional(z.number()),
    pairsPerSecond: z.number(),
    secondsLeft: z.number(),
  }),
  z.object({
    type: z.literal('validation'),
    step: z.int(),
    loss: z.number(),
    lossBefore: z.optional(z.number()),
    best: z.boolean(),
  }),
  z.object({
    type: z.literal('samples'),
    step: z.int(),
    samples: z.array(z.object({ source: z.string(), target: z.string(), rewrite: z.string() })),
  }),
  z.object({ type: z.literal('finished'), adapterPath: z.string(), verdict: z.optional(verdictSchema) }),
  z.object({ type: z.literal('stopped'), step: z.int() }),
  z.object({ type: z.literal('failed'), message: z.string() }),
]);

export type RunStart = z.infer<typeof runStartSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type RunEvent = z.infer<typeof runEventSchema>;
export type RunKind = 'fine-tune' | 'meta-train';

/** `interrupted`: its process died. That, `stopped` and `failed` can be resumed. */
export type RunStatus = 'running' | 'finished' | 'stopped' | 'interrupted' | 'failed' | 'unreadable';

export interface RunSummary {
  id: string;
  /** The adapter that the run makes. */
  name: string;
  kind: RunKind;
  status: RunStatus;
  created: string;
  step: number;
  totalSteps: number;
  /** Why the run failed or cannot be read. */
  problem?: string;
}
