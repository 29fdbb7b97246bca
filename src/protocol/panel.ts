import * as z from 'zod/mini';
import type { ComparedSystem } from './comparison';
import { STRENGTHS } from './rewriting';
import type { RunEvent, RunSummary, Verdict } from './runs';

type Logged<Type> = Omit<Extract<RunEvent, { type: Type }>, 'type'>;

export interface LossPoint {
  step: number;
  loss: number;
  /** In meta-training, the loss before adaptation. */
  lossBefore?: number;
}

export interface Curve {
  points: LossPoint[];
  /** A long curve is drawn as means of this many logged values. */
  valuesPerPoint: number;
}

export interface DrawnRun {
  id: string;
  /** The run's name, with its start time where another drawn run has that name. */
  label: string;
  training: Curve;
  validation: Curve;
  best?: LossPoint;
}

export interface SampleRewrites extends Logged<'samples'> {
  /** Which of the run's `count` sets of samples this is. */
  index: number;
  count: number;
}

export interface ShownRun extends RunSummary {
  started?: Logged<'started'>;
  latest?: Logged<'step'>;
  best?: LossPoint;
  samples?: SampleRewrites;
  verdict?: Verdict;
  /** It has been asked to stop or resume, and has not done so yet. */
  pending: boolean;
  /** Its adapter is the active one. */
  active: boolean;
}

export interface MetricsState {
  view: 'metrics';
  /** Newest first. */
  runs: RunSummary[];
  shown?: ShownRun;
  /** The shown run, then those overlaid on it. */
  drawn: DrawnRun[];
}

export interface Progress {
  stage: string;
  done?: number;
  total?: number;
}

export interface RewriteColumn {
  adapter: string;
  status: 'waiting' | 'working' | 'done' | 'failed';
  /** The compared text with this adapter's best suggestions. Absent when it has none. */
  rewrite?: string;
  /** Means over the rewritten sentences, 0 to 1. */
  change?: number;
  meaning?: number;
  /** Why sentences stayed as written, or why the adapter failed. */
  notes: string[];
}

export interface TextComparison {
  source: string;
  /** Typed text has no place of its own, so its rewrite goes to the cursor. */
  typed: boolean;
  columns: RewriteColumn[];
  applied?: number;
}

const EXAMPLE_ORDERS = ['disagreement', 'file'] as const;
export type ExampleOrder = (typeof EXAMPLE_ORDERS)[number];

export interface Example {
  /** Its place in the file, from 1. */
  number: number;
  source: string;
  references: string[];
  /** One for each adapter. */
  outputs: string[];
  /** The share of words in which two adapters' outputs differ, as a mean over every two. */
  disagreement: number;
}

export interface ExamplePage {
  search: string;
  order: ExampleOrder;
  page: number;
  pageSize: number;
  matches: number;
  examples: Example[];
}

export type SystemScores = Omit<ComparedSystem, 'outputs'>;

export interface ComparisonSummary {
  file: string;
  size: number;
  raw: boolean;
  signature: string;
  warnings: string[];
  /** The adapters in order, then the copy baseline. */
  systems: SystemScores[];
}

export interface FileComparison {
  summary: ComparisonSummary;
  examples: ExamplePage;
}

const compareFormSchema = z.object({
  mode: z.enum(['text', 'file']),
  adapters: z.array(z.string()),
  text: z.string(),
  strength: z.optional(z.enum(STRENGTHS)),
  raw: z.boolean(),
});
export type CompareForm = z.infer<typeof compareFormSchema>;

export interface CompareState {
  view: 'compare';
  available: { name: string; problem?: string }[];
  form: CompareForm;
  /** Grows when the host fills in the form. Otherwise the page is ahead of it, and keeps what was typed. */
  formRevision: number;
  /** Where the form's text was selected. */
  selectedIn?: string;
  file?: string;
  progress?: Progress;
  problem?: string;
  onText?: TextComparison;
  onFile?: FileComparison;
}

/** What the editor keeps for a panel across a window reload. */
export const bookmarkSchema = z.discriminatedUnion('view', [
  z.object({ view: z.literal('metrics'), shown: z.optional(z.string()), overlays: z.array(z.string()) }),
  z.object({ view: z.literal('compare'), form: compareFormSchema, folder: z.string(), file: z.optional(z.string()) }),
]);
export type Bookmark<View = string> = Extract<z.infer<typeof bookmarkSchema>, { view: View }>;

/** Host to page: all that there is to draw. */
export interface HostMessage {
  state: MetricsState | CompareState;
  bookmark: Bookmark;
}

/** Page to host. */
export const metricsMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['show', 'stop', 'resume', 'activate', 'compareWithParent']), id: z.string() }),
  z.object({ type: z.literal('overlay'), id: z.string(), on: z.boolean() }),
  z.object({ type: z.literal('samples'), id: z.string(), index: z.int() }),
  z.object({ type: z.literal('fineTune') }),
]);

export const compareMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('form'), form: compareFormSchema }),
  z.object({ type: z.enum(['compare', 'cancel', 'useSelection', 'chooseFile']) }),
  z.object({ type: z.enum(['apply', 'copy']), column: z.int() }),
  z.object({ type: z.literal('examples'), search: z.string(), order: z.enum(EXAMPLE_ORDERS), page: z.int() }),
  z.object({ type: z.literal('export'), format: z.enum(['csv', 'markdown']) }),
]);

export type MetricsMessage = z.infer<typeof metricsMessageSchema>;
export type CompareMessage = z.infer<typeof compareMessageSchema>;
export type PageMessage = MetricsMessage | CompareMessage | { type: 'ready' };
