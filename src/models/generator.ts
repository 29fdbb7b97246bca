import type { Engine, Program, Values } from '../engines/engine';
import { input, largest, logSoftmax, pick } from '../graph/ops';
import { fixedDim, type Dim, type Tensor } from '../graph/tensor';
import type { AdapterShape } from '../protocol/adapters';
import type { Weights } from '../weights/safetensors';
import type { Backbone } from './backbone';
import type { Example } from './encoding';
import type { KeyValues } from './layers';
import { memoryMaskFeeds, memoryMaskInput, sentenceFeeds, sideFeeds, sideInputs } from './packing';
import { Parameters } from './parameters';
import { TreeCache } from './treeCache';

/** How many next tokens a step returns for each beam. A beam search can be one narrower. */
export const CHOICES = 17;

/** A token to decode, after the tokens in some slots of the cache. */
export interface Extension {
  token: number;
  ancestors: number[];
}

export interface Prediction {
  /** The extension's ancestors, then its own slot. */
  slots: number[];
  /** The likeliest next tokens, in descending order. */
  tokens: Int32Array;
  logProbabilities: Float32Array;
}

/** Decodes one token for each extension of each sentence. Slots that no extension descends from are reused. */
export type DecodeStep = (extensions: Extension[][]) => Promise<Prediction[][]>;

/** The encoder and a one-step decoder of a backbone, for any adapter of one shape. */
export class Generator {
  private constructor(
    readonly backbone: Backbone,
    readonly parameters: Parameters,
    private readonly encoder: Program,
    private readonly decoder: Program,
  ) {}

  static async compile(engine: Engine, backbone: Backbone, shape: AdapterShape): Promise<Generator> {
    const { architecture, weights } = backbone;
    const { heads, headDepth, decoderLayers } = architecture;
    const parameters = new Parameters(weights.file, shape);
    const cells = (kind: string, length: Dim): KeyValues[] =>
      Array.from({ length: decoderLayers }, (_, layer) => {
        const [keys, values] = [0, 1].map((part) =>
          input(`${kind}.${2 * layer + part}`, ['sentences', heads, length, headDepth]),
        );
        return { keys, values };
      });

    const source = sideInputs('source', heads);
    const remembered = architecture.remember(parameters, architecture.encode(parameters, source), source.grid);
    const memory = { layers: cells('memory', 'source.length'), mask: memoryMaskInput() };
    const target = sideInputs('target', heads, 'target.keys');
    const { logits, added } = architecture.decode(parameters, target, memory, cells('cache', 'slots'));
    const tokens = largest(logits, Math.min(CHOICES, fixedDim(logits, 1)));
    const all = logSoftmax(logits);
    const labelled = pick(all, input('labels', [logits.shape[0], 1], 'int32'));
    const predictions = { tokens, logProbabilities: pick(all, tokens), labelled, ...numbered('added', added) };
    const encoder = await engine.compile(numbered('memory', remembered), { weights });
    return new Generator(backbone, parameters, encoder, await engine.compile(predictions, { weights }));
  }

  /** Encodes the sources, and returns the function that decodes for them. */
  async begin(adapter: Weights, sources: number[][]): Promise<DecodeStep> {
    const { heads, decoderLayers } = this.backbone.architecture;
    const { feeds, cache } = await this.encode(adapter, sources);

    return async (extensions) => {
      const cached = cache.slots;
      const tokens = extensions.map((own) =>
        own.map(({ token, ancestors }) => ({ id: token, position: ancestors.length })),
      );
      const keys = cached + Math.max(...extensions.map((own) => own.length));
      Object.assign(
        feeds,
        sideFeeds('target', heads, tokens, keys, (sentence, index, see) => {
          const { ancestors } = extensions[sentence][index];
          ancestors.forEach(see);
          see(cached + index, ancestors.length);
        }),
      );
      const results = await this.decode(feeds, cache, new Int32Array(tokens.flat().length));

      const added = Array.from(
        { length: 2 * decoderLayers },
        (_, index) => results[`added.${index}`].data as Float32Array,
      );
      const choices = results.tokens.shape[1];
      let row = -1;
      return extensions.map((own, sentence) => {
        const taken = new Set(own.flatMap(({ ancestors }) => ancestors));
        let slot = -1;
        return own.map(({ ancestors }) => {
          do slot++;
          while (taken.has(slot));
          cache.store(sentence, slot, added, ++row);
          const range = [row * choices, (row + 1) * choices];
          return {
            slots: [...ancestors, slot],
            tokens: results.tokens.data.subarray(...range) as Int32Array,
            logProbabilities: results.logProbabilities.data.subarray(...range) as Float32Array,
          };
        });
      });
    };
  }

  /** The log-probability of each token of each target, all in one pass of the decoder. */
  async likelihoods(adapter: Weights, examples: Example[]): Promise<Float32Array[]> {
    const { heads, startToken } = this.backbone.architecture;
    const { feeds, cache } = await this.encode(
      adapter,
      examples.map(({ source }) => source),
    );
    const targets = examples.map(({ target }) => target);
    const tokens = targets.map((ids) => [startToken, ...ids.slice(0, -1)].map((id, position) => ({ id, position })));
    const keys = cache.slots + Math.max(...targets.map(({ length }) => length));
    const causal = sideFeeds('target', heads, tokens, keys, (_, index, see) => {
      for (let before = 0; before <= index; before++) see(cache.slots + before, before);
    });
    const { labelled } = await this.decode({ ...feeds, ...causal }, cache, Int32Array.from(targets.flat()));
    let row = 0;
    return targets.map(({ length }) => labelled.data.subarray(row, (row += length)) as Float32Array);
  }

  private async encode(adapter: Weights, sources: number[][]): Promise<{ feeds: Values; cache: TreeCache }> {
    const { heads, headDepth, decoderLayers } = this.backbone.architecture;
    const feeds: Values = { ...Object.fromEntries(adapter), ...memoryMaskFeeds(sources) };
    Object.assign(feeds, await this.encoder.run({ ...feeds, ...sentenceFeeds('source', heads, sources, false) }));
    return { feeds, cache: new TreeCache(2 * decoderLayers, sources.length, heads, headDepth) };
  }

  private decode(feeds: Values, cache: TreeCache, labels: Int32Array): Promise<Values> {
    cache.values().forEach((value, index) => (feeds[`cache.${index}`] = value));
    feeds.labels = { shape: [labels.length, 1], data: labels };
    return this.decoder.run(feeds);
  }

  async dispose(): Promise<void> {
    await this.encoder.dispose();
    await this.decoder.dispose();
  }
}

function numbered(kind: string, layers: KeyValues[]): Record<string, Tensor> {
  return Object.fromEntries(
    layers.flatMap(({ keys, values }) => [keys, values]).map((tensor, i) => [`${kind}.${i}`, tensor]),
  );
}
