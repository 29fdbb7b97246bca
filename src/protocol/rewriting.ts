export const STRENGTHS = ['light', 'medium', 'strong'] as const;
export type Strength = (typeof STRENGTHS)[number];

/** UTF-16 offsets into a text. The end is exclusive. */
export interface TextRange {
  start: number;
  end: number;
}

export interface ParaphraseRequest {
  /** The whole document, since markup can only be parsed in context. */
  text: string;
  /** Defaults to all of `text`. An empty range means the sentence at that position. */
  selection?: TextRange;
  /** A VS Code language id. Defaults to `markdown`. */
  language?: string;
  /** A name or a path. Defaults to `general`. */
  adapter?: string;
  /** Defaults to the strength of the adapter's own pairs. */
  strength?: Strength;
  /** The most suggestions for one sentence. Defaults to 3; more widens the search. */
  count?: number;
  keep?: string[];
}

export interface Suggestion {
  /** Replaces the sentence's range exactly, markup and line wrapping included. */
  text: string;
  /** The share of words changed, 0 to 1. */
  change: number;
  /** The judge's probability that the meaning is the same. */
  meaning: number;
}

export interface SentenceResult extends TextRange {
  source: string;
  /** Best first. */
  suggestions: Suggestion[];
  /** Why there is no suggestion, as a sentence for the user. */
  skipped?: string;
  /** Only part of the sentence was selected, but the suggestions rewrite all of it. */
  widened?: boolean;
}

export interface ParaphraseResult {
  /** The whole input with each sentence's best suggestion applied. */
  text: string;
  adapter: string;
  strength: Strength;
  sentences: SentenceResult[];
  /** Why `sentences` is empty. */
  notice?: string;
}
