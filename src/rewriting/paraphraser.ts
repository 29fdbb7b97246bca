import { Encoder } from '../models/encoding';
import type { Generator } from '../models/generator';
import { groupsWithin } from '../models/packing';
import type { InputEncoding } from '../protocol/adapters';
import type { Strength } from '../protocol/rewriting';
import type { Weights } from '../weights/safetensors';
import { beamSearch, type Hypothesis, type Search } from './beam';

/** Source tokens times beams in one batch. It bounds the cache, and is enough rows for efficient products. */
const BATCH_BUDGET = 2000;
const RAW_BEAMS = 4;
/** Source and target tokens in one scoring pass. It bounds the logits, which take a row for each target token. */
const SCORING_BUDGET = 600;

/** A backbone with one adapter: masked sentences in, unchecked hypotheses out. */
export class Paraphraser {
  readonly encoder: Encoder;

  constructor(
    readonly generator: Generator,
    private readonly weights: Weights,
    encoding: InputEncoding,
  ) {
    this.encoder = new Encoder(generator.backbone.tokenizer, encoding);
  }

  /** The most tokens that a rewrite of this source may have. */
  budgetFor(source: number[]): number {
    return Math.min(this.generator.backbone.architecture.maxTokens, Math.ceil(1.5 * source.length) + 12);
  }

  fits(source: number[]): boolean {
    return source.length <= this.generator.backbone.architecture.maxTokens;
  }

  /** Searches in batches of similar length. Results are in the order given; a source that does not fit has none. */
  async search(
    requests: (Search & { source: number[] })[],
    signal?: AbortSignal,
    onProgress?: (done: number) => void,
  ): Promise<Hypothesis[][]> {
    const results = new Map<Search, Hypothesis[]>();
    const byLength = requests
      .filter(({ source }) => this.fits(source))
      .sort((a, b) => a.source.length - b.source.length);
    for (const batch of groupsWithin(byLength, BATCH_BUDGET, ({ source, width }) => source.length * width)) {
      const step = await this.generator.begin(
        this.weights,
        batch.map(({ source }) => source),
      );
      const found = await beamSearch(step, this.generator.backbone.architecture, batch, signal);
      batch.forEach((request, index) => results.set(request, found[index]));
      onProgress?.(results.size);
    }
    return requests.map((request) => results.get(request) ?? []);
  }

  /** For each masked rewrite, the mean log-probability of its source's tokens when the model rewrites it back. */
  async recall(pairs: { source: string; rewrite: string }[]): Promise<number[]> {
    const { maxTokens } = this.generator.backbone.architecture;
    const examples = pairs.map(({ source, rewrite }) => ({
      source: this.encoder.source(rewrite, 'medium').slice(0, maxTokens),
      target: this.encoder.target(source).slice(0, maxTokens),
    }));
    const means: number[] = [];
    for (const group of groupsWithin(examples, SCORING_BUDGET, ({ source, target }) => source.length + target.length)) {
      for (const each of await this.generator.likelihoods(this.weights, group)) {
        means.push(each.reduce((sum, value) => sum + value) / each.length);
      }
    }
    return means;
  }

  /** The top beam of each plain sentence, as papers report it. The sentence stands in where no beam ends. */
  async topBeams(
    sentences: string[],
    strength: Strength,
    signal?: AbortSignal,
    onProgress?: (done: number) => void,
  ): Promise<string[]> {
    const requests = sentences.map((sentence) => {
      const source = this.encoder.source(sentence, strength);
      return { source, width: RAW_BEAMS, maxTokens: this.budgetFor(source) };
    });
    const found = await this.search(requests, signal, onProgress);
    return found.map(([best], index) =>
      best ? this.encoder.rewrite(best.tokens, sentences[index]) : sentences[index],
    );
  }
}
