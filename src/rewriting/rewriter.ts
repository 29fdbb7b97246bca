import type { Judge } from '../models/judge';
import type { StyleProfile } from '../protocol/adapters';
import { throwIfCancelled } from '../protocol/errors';
import type { Strength } from '../protocol/rewriting';
import { CandidatePool, type Attempt, type Candidate, type Subject } from './candidates';
import type { Paraphraser } from './paraphraser';

export interface Rewrite extends Candidate {
  meaning: number;
}

export interface Outcome {
  /** Best first. */
  rewrites: Rewrite[];
  skipped?: string;
}

export interface RewriteOptions {
  strength: Strength;
  count: number;
  signal?: AbortSignal;
  /** A rewrite keeps its place once it is reported, so a list can grow while the user reads it. */
  onUpdate?: (index: number, outcome: Outcome, final: boolean) => void;
}

/** Each is tried only for the sentences that still lack suggestions. */
const ATTEMPTS: Attempt[] = [{ width: 4 }, { width: 6, lighter: true }, { width: 16 }];
/** Sentences that are decoded together. The first is decoded alone, so that a review can begin. */
const GROUP_SIZE = 16;

/** Turns sentences into checked suggestions: decode, guard, rank, judge. */
export class Rewriter {
  constructor(
    private readonly paraphraser: Paraphraser,
    private readonly style: StyleProfile,
    private readonly judge: Judge,
  ) {}

  async rewrite(subjects: Subject[], options: RewriteOptions): Promise<Outcome[]> {
    const work = subjects.map((subject, index) => ({
      index,
      pool: new CandidatePool(subject, this.paraphraser, this.style, options.strength),
      outcome: { rewrites: [] } as Outcome,
    }));
    for (let start = 0, end = 1; start < work.length; start = end, end += GROUP_SIZE) {
      let open = work.slice(start, end);
      for (const [round, attempt] of ATTEMPTS.entries()) {
        const found = await this.paraphraser.search(
          open.map(({ pool }) => pool.search(attempt)),
          options.signal,
        );
        const unfinished = [];
        for (const [place, item] of open.entries()) {
          const { index, pool, outcome } = item;
          await this.judgeInto(outcome, pool, pool.admit(found[place]), options, index);
          if (outcome.rewrites.length < options.count && round < ATTEMPTS.length - 1) {
            unfinished.push(item);
            continue;
          }
          if (outcome.rewrites.length === 0) outcome.skipped = pool.explanation();
          options.onUpdate?.(index, outcome, true);
        }
        open = unfinished;
      }
    }
    return work.map(({ outcome }) => outcome);
  }

  /** Judging is costly, so it goes down the ranking only as far as needed. */
  private async judgeInto(
    outcome: Outcome,
    pool: CandidatePool,
    ranked: Candidate[],
    options: RewriteOptions,
    index: number,
  ): Promise<void> {
    const { plain, masked } = pool.subject;
    for (const candidate of ranked) {
      if (outcome.rewrites.length === options.count) return;
      throwIfCancelled(options.signal);
      const [meaning] = await this.judge.sameMeaning([[plain(masked), plain(candidate.masked)]]);
      if (meaning < this.style.judgeThreshold) {
        pool.refuse('may have changed the meaning');
        continue;
      }
      outcome.rewrites.push({ ...candidate, meaning });
      options.onUpdate?.(index, outcome, false);
    }
  }
}
