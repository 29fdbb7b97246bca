import type { TextRange } from '../protocol/rewriting';
import type { Host } from './block';
import type { Flat } from './flat';
import type { Markup } from './mask';
import type { Layout } from './wrap';

export interface ProseSentence extends TextRange {
  source: string;
  masked: string;
  /** Why it cannot be rewritten, as a sentence for the user. */
  skipped?: string;
  /** The selected part, when that is not the whole sentence. Its offsets count from the start of the document. */
  focus?: TextRange;
  /** What marker `n` stands for is at `n - 1`. */
  markup: Markup[];
  flat: Flat;
  host: Host;
  curlyQuotes: boolean;
  layout?: Layout;
}
