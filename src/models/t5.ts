import * as z from 'zod/mini';
import { add, gather, literal, matmul, mul, norm, transpose } from '../graph/ops';
import type { Tensor } from '../graph/tensor';
import { adapt } from './adapter';
import type { Architecture } from './architecture';
import { ACTIVATIONS, attend, linear, spreadBoth, visibleCells, type KeyValues } from './layers';
import { MAX_DISTANCE, type Side } from './packing';
import type { Parameters } from './parameters';

export const t5ConfigSchema = z.object({
  model_type: z.literal('t5'),
  d_model: z.int(),
  d_kv: z.int(),
  d_ff: z.int(),
  vocab_size: z.int(),
  num_heads: z.int(),
  num_layers: z.int(),
  num_decoder_layers: z.nullish(z.int()),
  feed_forward_proj: z._default(z.enum(['relu', 'gated-gelu']), 'relu'),
  layer_norm_epsilon: z._default(z.number(), 1e-6),
  relative_attention_num_buckets: z._default(z.int(), 32),
  relative_attention_max_distance: z._default(z.int().check(z.maximum(MAX_DISTANCE)), 128),
  tie_word_embeddings: z._default(z.boolean(), true),
  eos_token_id: z.int(),
  decoder_start_token_id: z.int(),
});

type Config = z.infer<typeof t5ConfigSchema>;
type Stack = 'encoder' | 'decoder';

/** Near distances get a bucket each, and far ones share buckets that widen logarithmically. */
function bucketOf(distance: number, stack: Stack, config: Config): number {
  const buckets = config.relative_attention_num_buckets / (stack === 'encoder' ? 2 : 1);
  const size = stack === 'encoder' ? Math.abs(distance) : Math.max(-distance, 0);
  const exact = buckets / 2;
  const far = Math.log2(size / exact) / Math.log2(config.relative_attention_max_distance / exact);
  const bucket = size < exact ? size : Math.min(buckets - 1, exact + Math.floor(far * exact));
  return stack === 'encoder' && distance > 0 ? buckets + bucket : bucket;
}

/** T5 norms the input of each block, and adds the block's result to a stream that is never normalized. */
class Blocks {
  constructor(
    private readonly parameters: Parameters,
    private readonly config: Config,
  ) {}

  embed({ ids }: Side): Tensor {
    return gather(this.parameters.weight('shared.weight', [this.config.vocab_size, this.config.d_model]), ids);
  }

  norm(name: string, x: Tensor): Tensor {
    return norm(x, this.config.layer_norm_epsilon, this.parameters.normWeight(`${name}.weight`, this.config.d_model));
  }

  /** The side's mask plus a learned bias for each distance. All layers of a stack use the first one's. */
  attentionBias(stack: Stack, side: Side): Tensor {
    const { config } = this;
    const name = `${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`;
    const table = this.parameters.weight(name, [config.relative_attention_num_buckets, config.num_heads]);
    const buckets = new Int32Array(2 * MAX_DISTANCE + 1).map((_, index) =>
      bucketOf(index - MAX_DISTANCE, stack, config),
    );
    const biases = gather(table, gather(literal({ shape: [buckets.length], data: buckets }), side.distances));
    return add(transpose(biases, [0, 3, 1, 2]), side.mask);
  }

  keyValues(block: string, x: Tensor): KeyValues {
    return { keys: this.toHeads(`${block}.k`, x), values: this.toHeads(`${block}.v`, x) };
  }

  selfAttention(layer: string, x: Tensor, side: Side, bias: Tensor, cache?: KeyValues): [Tensor, KeyValues] {
    const block = `${layer}.layer.0.SelfAttention`;
    const normed = this.norm(`${layer}.layer.0.layer_norm`, x);
    const rows = this.keyValues(block, normed);
    const attended = add(x, this.attention(block, normed, side, visibleCells(rows, side, cache), bias));
    return [adapt(this.parameters, layer, 'attention', attended, true), rows];
  }

  crossAttention(layer: string, x: Tensor, side: Side, cells: KeyValues, mask: Tensor): Tensor {
    const normed = this.norm(`${layer}.layer.1.layer_norm`, x);
    return add(x, this.attention(`${layer}.layer.1.EncDecAttention`, normed, side, cells, mask));
  }

  feedForward(layer: string, index: number, x: Tensor): Tensor {
    const { parameters, config } = this;
    const block = `${layer}.layer.${index}.DenseReluDense`;
    const normed = this.norm(`${layer}.layer.${index}.layer_norm`, x);
    const widen = (part: string): Tensor => linear(parameters, `${block}.${part}`, normed, config.d_ff);
    const inner =
      config.feed_forward_proj === 'relu'
        ? ACTIVATIONS.relu(widen('wi'))
        : mul(ACTIVATIONS.gelu_new(widen('wi_0')), widen('wi_1'));
    const fed = add(x, linear(parameters, `${block}.wo`, inner, config.d_model));
    return adapt(parameters, layer, 'feedForward', fed, true);
  }

  logits(x: Tensor): Tensor {
    const { d_model: width, vocab_size: vocabulary, tie_word_embeddings: tied } = this.config;
    const head = this.parameters.weight(tied ? 'shared.weight' : 'lm_head.weight', [vocabulary, width]);
    return matmul(tied ? mul(x, 1 / Math.sqrt(width)) : x, head, false, true);
  }

  private attention(block: string, x: Tensor, { grid }: Side, cells: KeyValues, bias: Tensor): Tensor {
    const attended = attend(this.toHeads(`${block}.q`, x), grid, cells, bias);
    return linear(this.parameters, `${block}.o`, attended, this.config.d_model);
  }

  private toHeads(name: string, x: Tensor): Tensor {
    return linear(this.parameters, name, x, this.config.num_heads * this.config.d_kv);
  }
}

export function t5(config: Config): Architecture {
  const layersOf = (stack: Stack, count: number): string[] =>
    Array.from({ length: count }, (_, i) => `${stack}.block.${i}`);
  const decoderLayers = layersOf('decoder', config.num_decoder_layers ?? config.num_layers);
  return {
    heads: config.num_heads,
    headDepth: config.d_kv,
    decoderLayers: decoderLayers.length,
    maxTokens: MAX_DISTANCE,
    startToken: config.decoder_start_token_id,
    endToken: config.eos_token_id,

    encode(parameters, source) {
      const blocks = new Blocks(parameters, config);
      const bias = blocks.attentionBias('encoder', source);
      let x = blocks.embed(source);
      for (const layer of layersOf('encoder', config.num_layers)) {
        x = blocks.feedForward(layer, 1, blocks.selfAttention(layer, x, source, bias)[0]);
      }
      return blocks.norm('encoder.final_layer_norm', x);
    },

    remember: (parameters, encoded, grid) =>
      decoderLayers.map((layer) =>
        spreadBoth(new Blocks(parameters, config).keyValues(`${layer}.layer.1.EncDecAttention`, encoded), grid),
      ),

    decode(parameters, target, memory, cache) {
      const blocks = new Blocks(parameters, config);
      const bias = blocks.attentionBias('decoder', target);
      const added: KeyValues[] = [];
      let x = blocks.embed(target);
      decoderLayers.forEach((layer, index) => {
        [x, added[index]] = blocks.selfAttention(layer, x, target, bias, cache?.[index]);
        x = blocks.crossAttention(layer, x, target, memory.layers[index], memory.mask);
        x = blocks.feedForward(layer, 2, x);
      });
      return { logits: blocks.logits(blocks.norm('decoder.final_layer_norm', x)), added };
    },
  };
}
