import { plural } from '../../protocol/format';
import type { RewriteColumn } from '../../protocol/panel';
import type { ParaphraseResult, SentenceResult, TextRange } from '../../protocol/rewriting';
import { mean } from './mean';

export type Outcome =
  | { status: 'waiting' | 'working' }
  | { status: 'failed'; problem: string }
  | { status: 'done'; result: Pick<ParaphraseResult, 'sentences' | 'notice'> };

/** Each adapter's rewrite of one part of a text. */
export class TextRewrites {
  readonly outcomes: Outcome[];

  constructor(
    readonly adapters: string[],
    private readonly text: string,
    private readonly selection: TextRange,
  ) {
    this.outcomes = adapters.map(() => ({ status: 'waiting' }));
  }

  /** The selection, widened to whatever any adapter rewrote, so that all columns stand for the same text. */
  get range(): TextRange {
    const rewritten = this.outcomes.flatMap((outcome) =>
      outcome.status === 'done' ? withSuggestions(outcome.result.sentences) : [],
    );
    return rewritten.reduce(union, this.selection);
  }

  get source(): string {
    const { start, end } = this.range;
    return this.text.slice(start, end);
  }

  columns(): RewriteColumn[] {
    return this.outcomes.map((outcome, index) => {
      const column = { adapter: this.adapters[index], status: outcome.status };
      if (outcome.status !== 'done') return { ...column, notes: outcome.status === 'failed' ? [outcome.problem] : [] };
      const rewritten = withSuggestions(outcome.result.sentences);
      const notes = notesOn(outcome.result);
      if (rewritten.length === 0) return { ...column, notes };
      const best = rewritten.map(({ suggestions }) => suggestions[0]);
      return {
        ...column,
        rewrite: this.spliced(rewritten),
        change: mean(best.map(({ change }) => change)),
        meaning: mean(best.map(({ meaning }) => meaning)),
        notes,
      };
    });
  }

  private spliced(sentences: SentenceResult[]): string {
    const range = this.range;
    let position = range.start;
    let rewrite = '';
    for (const { start, end, suggestions } of sentences) {
      rewrite += this.text.slice(position, start) + suggestions[0].text;
      position = end;
    }
    return rewrite + this.text.slice(position, range.end);
  }
}

export function union(a: TextRange, b: TextRange): TextRange {
  return { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}

function withSuggestions(sentences: SentenceResult[]): SentenceResult[] {
  return sentences.filter(({ suggestions }) => suggestions.length > 0);
}

function notesOn({ sentences, notice }: Pick<ParaphraseResult, 'sentences' | 'notice'>): string[] {
  const reasons = sentences.flatMap(({ skipped }) => skipped ?? []);
  const counted = (reason: string): string =>
    `${plural(reasons.filter((other) => other === reason).length, 'sentence')} left as written. ${reason}`;
  return [
    ...(notice ? [notice] : []),
    ...(sentences.length > 1 ? [...new Set(reasons)].map(counted) : reasons),
    ...(withSuggestions(sentences).some(({ widened }) => widened) ? ['Widened to the whole sentence.'] : []),
  ];
}
