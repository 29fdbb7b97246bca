import type { Architecture } from '../models/architecture';
import type { DecodeStep, Prediction } from '../models/generator';
import { throwIfCancelled } from '../protocol/errors';

/** What to look for in one sentence. Token counts include the forced first token and the end token. */
export interface Search {
  width: number;
  /** A beam that has not ended by then is dropped. */
  maxTokens: number;
  /** Subtracted from a token's log-probability while searching. `Infinity` forbids the token. */
  penalty?: (before: readonly number[], token: number) => number;
}

export interface Hypothesis {
  tokens: number[];
  /** The model's log-probability of the tokens, with no penalty. */
  logProbability: number;
  /** What the search ranks by: the penalized log-probability for each token. */
  score: number;
}

interface Beam {
  tokens: number[];
  slots: number[];
  logProbability: number;
  penalized: number;
}

type SpecialTokens = Pick<Architecture, 'startToken' | 'forcedToken' | 'endToken'>;

/** With no penalty, this is the beam search of Python's transformers with its default stopping rule. */
export async function beamSearch(
  step: DecodeStep,
  special: SpecialTokens,
  searches: Search[],
  signal?: AbortSignal,
): Promise<Hypothesis[][]> {
  const sentences = searches.map((search) => new SentenceBeams(search, special));
  while (sentences.some(({ beams }) => beams.length > 0)) {
    throwIfCancelled(signal);
    const predictions = await step(
      sentences.map(({ beams }) =>
        beams.map(({ tokens, slots }) => ({ token: tokens.at(-1) ?? special.startToken, ancestors: slots })),
      ),
    );
    sentences.forEach((sentence, index) => sentence.advance(predictions[index]));
  }
  return sentences.map(({ finished }) => finished);
}

class SentenceBeams {
  beams: Beam[] = [{ tokens: [], slots: [], logProbability: 0, penalized: 0 }];
  /** Best first. Those beyond the width are kept too, since they cost nothing more. */
  readonly finished: Hypothesis[] = [];

  constructor(
    private readonly search: Search,
    private readonly special: SpecialTokens,
  ) {}

  advance(predictions: Prediction[]): void {
    if (this.beams.length === 0) return;
    const { width, maxTokens } = this.search;
    const length = this.beams[0].tokens.length + 1;
    const ranked = this.beams.flatMap((beam, index) => this.continuations(beam, predictions[index]));
    ranked.sort((a, b) => b.penalized - a.penalized);

    this.beams = [];
    for (const [rank, { parent, token, slots, logProbability, penalized }] of ranked.entries()) {
      if (this.beams.length === width) break;
      const tokens = [...parent, token];
      if (token !== this.special.endToken) this.beams.push({ tokens, slots, logProbability, penalized });
      else if (rank < width) this.finished.push({ tokens, logProbability, score: penalized / length });
    }
    this.finished.sort((a, b) => b.score - a.score);

    const toBeat = this.finished[width - 1]?.score ?? -Infinity;
    if (length >= maxTokens || this.beams[0]?.penalized / length <= toBeat) this.beams = [];
  }

  private continuations(
    beam: Beam,
    prediction: Prediction,
  ): (Omit<Beam, 'tokens'> & { parent: number[]; token: number })[] {
    const { tokens: parent, logProbability, penalized } = beam;
    const { slots } = prediction;
    const { forcedToken } = this.special;
    if (parent.length === 0 && forcedToken !== undefined)
      return [{ parent, token: forcedToken, slots, logProbability, penalized }];
    return Array.from(prediction.tokens, (token, choice) => {
      const own = prediction.logProbabilities[choice];
      const penalty = this.search.penalty?.(parent, token) ?? 0;
      return { parent, token, slots, logProbability: logProbability + own, penalized: penalized + own - penalty };
    }).filter((next) => next.penalized > -Infinity);
  }
}
