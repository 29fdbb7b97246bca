import { withoutMarkers } from '../prose/markers';
import { change } from '../prose/words';
import type { StyleProfile } from '../protocol/adapters';
import { STRENGTHS, type Strength } from '../protocol/rewriting';
import type { Hypothesis, Search } from './beam';
import { checkRewrite, sameWording } from './guards/check';
import { matchSpelling } from './guards/spelling';
import type { Paraphraser } from './paraphraser';

/** A sentence to rewrite, and how its rewrites return to their document. */
export interface Subject {
  masked: string;
  /** The text for the document, or undefined if it cannot be written there. */
  restore(masked: string): string | undefined;
  /** The text for the judge. */
  plain(masked: string): string;
}

/** A rewrite that has passed the guards. */
export interface Candidate {
  masked: string;
  text: string;
  change: number;
  /** Higher is better: the model's confidence, less the distance from the change that was asked for. */
  merit: number;
}

/** One search for a sentence. */
export interface Attempt {
  width: number;
  /** Prompts one strength lower, since a smaller rewrite that is right beats none. */
  lighter?: boolean;
}

const WANTED_CHANGE: Record<Strength, [low: number, high: number]> = {
  light: [0.1, 0.25],
  medium: [0.25, 0.5],
  strong: [0.42, 1],
};
const CHANGE_WEIGHT = 1.5;
/** On each pair of tokens that the source has too, once the model has copied it. Much more garbles the sentence. */
const COPY_PENALTY = 0.3;
const UNCHANGED = 'was the same as the sentence';

/** Gathers the candidates of one sentence over one or more searches, and remembers why others were refused. */
export class CandidatePool {
  private readonly seen: string[] = [];
  private readonly refusals = new Map<string, number>();

  constructor(
    readonly subject: Subject,
    private readonly paraphraser: Paraphraser,
    private readonly style: StyleProfile,
    private readonly strength: Strength,
  ) {}

  search({ width, lighter }: Attempt): Search & { source: number[] } {
    const copied = this.refusals.has(UNCHANGED);
    const lower = STRENGTHS[STRENGTHS.indexOf(this.strength) - 1];
    const source = this.encoded(lighter && !copied ? lower : undefined);
    const pairs = new Set(source.slice(1).map((token, index) => `${source[index]} ${token}`));
    const penalty: Search['penalty'] = (before, token) => (pairs.has(`${before.at(-1)} ${token}`) ? COPY_PENALTY : 0);
    return { source, width, maxTokens: this.paraphraser.budgetFor(source), penalty: copied ? penalty : undefined };
  }

  /** Those that are new and pass the guards, best first. */
  admit(hypotheses: Hypothesis[]): Candidate[] {
    const [low, high] = WANTED_CHANGE[this.strength];
    return hypotheses
      .flatMap(({ tokens, logProbability }) => {
        const source = this.subject.masked;
        const masked = matchSpelling(source, this.paraphraser.encoder.rewrite(tokens, source), this.style);
        if (this.seen.some((other) => sameWording(other, masked, this.style))) return [];
        const fault = sameWording(source, masked, this.style) ? UNCHANGED : checkRewrite(source, masked, this.style);
        const text = fault ? undefined : this.subject.restore(masked);
        if (text === undefined) {
          this.refuse(fault ?? 'would have damaged the markup');
          return [];
        }
        this.seen.push(masked);
        const changed = change(withoutMarkers(source), withoutMarkers(masked));
        const miss = Math.max(0, low - changed, changed - high);
        return [{ masked, text, change: changed, merit: logProbability / tokens.length - CHANGE_WEIGHT * miss }];
      })
      .sort((a, b) => b.merit - a.merit);
  }

  refuse(reason: string): void {
    this.refusals.set(reason, (this.refusals.get(reason) ?? 0) + 1);
  }

  /** For a sentence that got no suggestion. */
  explanation(): string {
    if (!this.paraphraser.fits(this.encoded())) return 'This sentence is too long for the model.';
    const reasons = [...this.refusals]
      .sort((a, b) => b[1] - a[1])
      .slice(0, 2)
      .map(([reason]) => reason);
    return reasons.length > 0
      ? `No rewrite passed the checks: each one ${reasons.join(' or ')}.`
      : 'The model finished no rewrite.';
  }

  private encoded(strength = this.strength): number[] {
    return this.paraphraser.encoder.source(this.subject.masked, strength);
  }
}
