import * as vscode from 'vscode';
import type { JobEvent } from '../../protocol/jobs';
import type { ParaphraseRequest, SentenceResult, Suggestion, TextRange } from '../../protocol/rewriting';
import { describeProgress } from '../progress';
import type { Preferences, Services } from '../services';

const MORE = 3;
const MAX_COUNT = 12;

/** One sentence under review. */
export interface Entry {
  sentence: SentenceResult;
  searching: boolean;
  count: number;
  /** What was on show when the user asked for more. It keeps its place. */
  earlier?: Suggestion[];
  /** Null once the user has kept the sentence as written. */
  choice?: Suggestion | null;
}

export type ReviewRequest = ParaphraseRequest & Preferences & { selection: TextRange };

/** Keeps the worker looking for the suggestions that the review's sentences still lack. */
export class Search {
  entries: Entry[] = [];
  /** What the worker is doing while there is nothing to show. */
  stage?: string;
  /** Why there is nothing to review. */
  notice?: string;
  failure?: unknown;
  onChange: () => void = () => undefined;
  private job?: vscode.CancellationTokenSource;

  constructor(
    private readonly services: Services,
    readonly resource: vscode.Uri,
    readonly request: ReviewRequest,
  ) {}

  start(): void {
    void this.run(this.request.selection, this.request.count);
  }

  stop(): void {
    this.job?.cancel();
  }

  canFindMore({ count, searching, earlier, sentence }: Entry): boolean {
    return searching || (count < MAX_COUNT && earlier?.length !== sentence.suggestions.length);
  }

  findMore(entry: Entry): void {
    const count = Math.min(entry.count + MORE, MAX_COUNT);
    Object.assign(entry, { searching: true, count, earlier: entry.sentence.suggestions });
    this.continueFrom(entry);
  }

  /** Searches afresh for this sentence and for those not yet decided. */
  change(options: Partial<Pick<Preferences, 'adapter' | 'strength'>>, current: Entry | undefined): void {
    Object.assign(this.request, options);
    if (!current) return this.start();
    for (const entry of this.entries.filter((each) => each === current || each.choice === undefined)) {
      const sentence = { ...entry.sentence, suggestions: [], skipped: undefined, widened: undefined };
      Object.assign(entry, {
        sentence,
        searching: true,
        count: this.request.count,
        earlier: undefined,
        choice: undefined,
      });
    }
    this.continueFrom(current);
  }

  /** Asks in one job for the sentence and for its neighbours that wait for the same search. */
  private continueFrom(first: Entry): void {
    const rest = this.entries.slice(this.entries.indexOf(first));
    const end = rest.findIndex(({ searching, count }) => !searching || count !== first.count);
    const last = rest.at(end < 0 ? -1 : end - 1)!;
    // A selection that cuts a sentence must cut it again. A bare cursor finds the same sentence again.
    const { selection } = this.request;
    const range = {
      start: Math.max(first.sentence.start, selection.start),
      end: Math.min(last.sentence.end, selection.end),
    };
    void this.run(range.start < range.end ? range : selection, first.count, rest.slice(0, rest.indexOf(last) + 1));
  }

  private async run(selection: TextRange, count: number, asked?: Entry[]): Promise<void> {
    this.stop();
    const { token } = (this.job = new vscode.CancellationTokenSource());
    const onEvent = (event: JobEvent): void => {
      if (token.isCancellationRequested) return;
      if (event.type === 'progress') this.stage = event.total && !event.unit ? undefined : describeProgress(event);
      if (event.type === 'sentences') this.list(event.sentences);
      if (event.type === 'sentence') this.update(event.sentence, event.final);
      this.onChange();
    };
    try {
      const request = { ...this.request, selection, count };
      const result = await this.services.runJob('paraphrase', request, { resource: this.resource, token, onEvent });
      if (token.isCancellationRequested) return;
      this.list(result.sentences);
      for (const sentence of result.sentences) this.update(sentence, true);
      for (const entry of asked ?? this.entries) entry.searching = false;
      if (this.entries.length === 0) this.notice = result.notice ?? 'No prose is selected.';
      const waiting = this.entries.find(({ searching }) => searching);
      if (waiting) this.continueFrom(waiting);
    } catch (error) {
      // A newer search reports for itself. A download outlasts the picker, and may fail after it has closed.
      if (token !== this.job.token) return;
      if (token.isCancellationRequested) return this.services.showError(error);
      this.failure = error;
    }
    this.onChange();
  }

  private list(sentences: SentenceResult[]): void {
    if (this.entries.length > 0) return;
    this.entries = sentences.map((sentence) => ({ sentence, searching: true, count: this.request.count }));
  }

  private update(sentence: SentenceResult, final: boolean): void {
    this.stage = undefined;
    // A partly selected sentence may come back widened, so ranges need only overlap.
    const entry = this.entries.find((each) => each.sentence.start < sentence.end && sentence.start < each.sentence.end);
    if (!entry?.searching) return;
    entry.searching = !final;
    const sameRange = entry.sentence.start === sentence.start && entry.sentence.end === sentence.end;
    // What was chosen or shown replaces the old range, and would not fit another.
    if (!sameRange && (entry.choice || entry.earlier?.length)) return;
    const earlier = entry.earlier ?? [];
    const fresh = sentence.suggestions.filter(({ text }) => !earlier.some((other) => other.text === text));
    entry.sentence = { ...sentence, suggestions: [...earlier, ...fresh] };
  }
}
