import * as z from 'zod/mini';
import { STRENGTHS } from './rewriting';

export const ADAPTER_FORMAT = 1;
export const DEFAULT_ADAPTER = 'general';
export const MAX_ADAPTER_WIDTH = 1024;

export const adapterShapeSchema = z.object({
  width: z.int().check(z.minimum(1), z.maximum(MAX_ADAPTER_WIDTH)),
  /** One adapter after each feed-forward block, or a second after self-attention too. */
  perLayer: z.literal([1, 2]),
  /** `backbone` trains every weight and has no bottlenecks. */
  trains: z.enum(['adapter', 'backbone']),
});

const inputEncodingSchema = z.object({
  version: z.literal(1),
  /** Stands before every source. `{strength}` is replaced by the strength tag. */
  prompt: z.string(),
  /** Whether protected spans reach the model as markers. */
  markers: z.boolean(),
  /** The paper's preprocessing: lower case, cut to this many words. */
  lowerCasedWords: z.optional(z.int()),
});

/** What an adapter's pairs taught, so that the guards do not undo it. */
const styleProfileSchema = z.object({
  strength: z.enum(STRENGTHS),
  judgeThreshold: z.number(),
  /** Recurring edits of a few words, lower-cased unless case is the edit. Either side may be empty. */
  substitutions: z.array(z.tuple([z.string(), z.string()])),
  /** The pairs often differ only in case or punctuation. */
  surfaceEdits: z.boolean(),
  /** The median length of a target over its source's. */
  lengthRatio: z.number(),
  /** Nine in ten of the pairs at this strength change more. */
  leastChange: z.optional(z.number()),
});

/** The metadata of an adapter file. It never holds the user's sentences. */
export const adapterMetadataSchema = z.object({
  format: z.literal(ADAPTER_FORMAT),
  backbone: z.object({ name: z.string(), commit: z.string() }),
  shape: adapterShapeSchema,
  dataType: z.enum(['float32', 'int8']),
  encoding: inputEncodingSchema,
  style: styleProfileSchema,
  method: z.enum(['fine-tune', 'meta-train']),
  parent: z.optional(z.string()),
  created: z.string(),
  settings: z.record(z.string(), z.unknown()),
  /** `files` are base names. */
  data: z.object({ files: z.array(z.string()), pairs: z.int(), hash: z.string() }),
  /** On validation pairs: `loss`, and where measured `bleu4`, `selfBleu`, `ibleu` and `copyRate`. */
  scores: z.record(z.string(), z.number()),
});

export type AdapterShape = z.infer<typeof adapterShapeSchema>;
export type InputEncoding = z.infer<typeof inputEncodingSchema>;
export type StyleProfile = z.infer<typeof styleProfileSchema>;
export type AdapterMetadata = z.infer<typeof adapterMetadataSchema>;

/** An adapter file: its metadata, or why it cannot be read. */
export type AdapterEntry = {
  name: string;
  path: string;
  origin: 'shipped' | 'workspace' | 'file';
} & ({ metadata: AdapterMetadata; problem?: undefined } | { metadata?: undefined; problem: string });
