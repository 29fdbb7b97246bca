import { withoutMarkers } from '../prose/markers';
import { change } from '../prose/words';
import type { StyleProfile } from '../protocol/adapters';
import { STRENGTHS, type Strength } from '../protocol/rewriting';
import type { Hypothesis, Search } from './beam';
import { checkRewrite, sameWording, withoutTaughtEdits } from './guards/check';
import { matchSpelling } from './spelling';
import type { Paraphraser } from './paraphraser';
import { firstMerit, fullMerit } from './ranking';

/** A sentence to rewrite, and how its rewrites return to their document. */
export interface Subject {
  masked: string;
  /** The text for the document, or undefined if it cannot be written there. */
  restore(masked: string): string | undefined;
  /** The text for the judge. */
  plain(masked: string): string;
  /** Whether a restored rewrite changes only what the user selected. */
  keepsToSelection(text: string): boolean;
}

/** A rewrite that has passed the guards. */
export interface Candidate {
  masked: string;
  text: string;
  change: number;
  keepsToSelection: boolean;
  merit: number;
}

/** One search for a sentence. */
export interface Attempt {
  width: number;
  /** Prompts a strength higher or lower. A decoded rewrite tends to fall short, and a small one beats none. */
  shift: -1 | 0 | 1;
}

/** On each pair of tokens that the source has too. Much more garbles the sentence. */
const COPY_PENALTY = 0.35;
/** The best few of a search are read backwards by the model, which costs about a tenth of the search for each. */
const RECALLED = 6;
const UNCHANGED = 'was the same as the sentence';
/** A house style is sure of a copy where no rule applies. Its unlikely rewrites of such a sentence are often nonsense. */
const SURE = Math.log(0.9);
const UNLIKELY = Math.log(0.05);

/** Gathers the candidates of one sentence over one or more searches, and remembers why others were refused. */
export class CandidatePool {
  /** Whether the adapter is sure that the sentence should stay as it is, so that searching on finds nothing likely. */
  isSettled = false;
  private readonly seen: string[] = [];
  private readonly refusals = new Map<string, number>();

  constructor(
    readonly subject: Subject,
    private readonly paraphraser: Paraphraser,
    private readonly style: StyleProfile,
    private readonly strength: Strength,
  ) {}

  search({ width, shift }: Attempt): Search & { source: number[] } {
    const copied = this.commonestRefusals()[0] === UNCHANGED;
    const source = this.encoded(copied && shift < 0 ? undefined : STRENGTHS[STRENGTHS.indexOf(this.strength) + shift]);
    const hasNoStronger = shift > 0 && source.join() === this.encoded().join();
    const pairs = new Set(source.slice(1).map((token, index) => `${source[index]} ${token}`));
    const penalty: Search['penalty'] = (before, token) => (pairs.has(`${before.at(-1)} ${token}`) ? COPY_PENALTY : 0);
    const maxTokens = this.paraphraser.budgetFor(source);
    return { source, width, maxTokens, penalty: copied || hasNoStronger ? penalty : undefined };
  }

  /** Those that are new and pass the guards, best first. */
  async admit(hypotheses: Hypothesis[]): Promise<Candidate[]> {
    const ranked = hypotheses
      .toSorted((a, b) => b.logProbability - a.logProbability)
      .flatMap((hypothesis) => this.candidateOf(hypothesis) ?? [])
      .sort(bestFirst);
    const best = ranked.slice(0, RECALLED);
    if (best.length < 2) return best;
    // What the user taught is no loss, so the model is asked for the source with those edits made.
    const recalls = await this.paraphraser.recall(
      best.map(({ masked }) => withoutTaughtEdits(this.subject.masked, masked, this.style)),
    );
    const weighed = best.map((each, index) => ({ ...each, merit: fullMerit(each.merit, recalls[index]) }));
    return [...weighed.sort(bestFirst), ...ranked.slice(RECALLED)];
  }

  refuse(reason: string): void {
    this.refusals.set(reason, (this.refusals.get(reason) ?? 0) + 1);
  }

  /** For a sentence that got no suggestion. */
  explanation(): string {
    if (!this.paraphraser.fits(this.encoded())) return 'This sentence is too long for the model.';
    if (this.isSettled) return 'This sentence already fits the adapter, which would leave it as it is.';
    const reasons = this.commonestRefusals().slice(0, 2);
    return reasons.length > 0
      ? `No rewrite passed the checks: each one ${reasons.join(' or ')}.`
      : 'The model finished no rewrite.';
  }

  private candidateOf({ tokens, logProbability }: Hypothesis): Candidate | undefined {
    if (this.isSettled && logProbability < UNLIKELY) return undefined;
    const { subject, style } = this;
    const source = subject.masked;
    const masked = matchSpelling(source, this.paraphraser.encoder.rewrite(tokens, source), style);
    if (masked === source && logProbability > SURE) this.isSettled = true;
    if (this.seen.some((other) => sameWording(other, masked, style))) return undefined;
    const fault = sameWording(source, masked, style)
      ? UNCHANGED
      : checkRewrite(source, masked, style, this.paraphraser.encoder.pieces);
    const text = fault ? undefined : subject.restore(masked);
    if (text === undefined) {
      this.refuse(fault ?? 'would have damaged the markup');
      return undefined;
    }
    this.seen.push(masked);
    const changed = change(withoutMarkers(source), withoutMarkers(masked));
    const merit = firstMerit({ source, rewrite: masked, logProbability, change: changed }, this.strength, style);
    return { masked, text, change: changed, keepsToSelection: subject.keepsToSelection(text), merit };
  }

  private commonestRefusals(): string[] {
    return [...this.refusals].sort((a, b) => b[1] - a[1]).map(([reason]) => reason);
  }

  private encoded(strength = this.strength): number[] {
    return this.paraphraser.encoder.source(this.subject.masked, strength);
  }
}

function bestFirst(a: Candidate, b: Candidate): number {
  return Number(b.keepsToSelection) - Number(a.keepsToSelection) || b.merit - a.merit;
}
