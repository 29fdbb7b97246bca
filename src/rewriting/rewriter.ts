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

/** A round's searches are ranked together. Each round is only for the sentences that still lack suggestions. */
const ROUNDS: Attempt[][] = [
  [
    { width: 4, shift: 0 },
    { width: 4, shift: 1 },
  ],
  [{ width: 6, shift: -1 }],
  [{ width: 16, shift: 0 }],
];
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
      for (const [round, attempts] of ROUNDS.entries()) {
        const found = await this.paraphraser.search(
          open.flatMap(({ pool }) => attempts.map((attempt) => pool.search(attempt))),
          options.signal,
        );
        const unfinished = [];
        for (const item of open) {
          const { index, pool, outcome } = item;
          const ranked = await pool.admit(found.splice(0, attempts.length).flat());
          await this.judgeInto(outcome, pool, ranked, options, index);
          if (!hasEnough(outcome, true, options) && !pool.isSettled && round < ROUNDS.length - 1) {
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
      if (hasEnough(outcome, true, options)) return;
      if (hasEnough(outcome, candidate.keepsToSelection, options)) continue;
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

/** Rewrites that go beyond the selection are only a fallback, so they are counted apart. */
function hasEnough({ rewrites }: Outcome, keepsToSelection: boolean, { count }: RewriteOptions): boolean {
  return rewrites.filter((rewrite) => rewrite.keepsToSelection === keepsToSelection).length >= count;
}
