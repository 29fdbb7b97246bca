import * as z from 'zod/mini';
import { add, gather, literal, matmul, mul } from '../graph/ops';
import type { Tensor } from '../graph/tensor';
import type { Architecture } from './architecture';
import { spreadBoth, type KeyValues } from './layers';
import type { Side } from './packing';
import type { Parameters } from './parameters';
import { PostNormBlocks, type AttentionNames, type FeedForwardNames } from './postNorm';

export const bartConfigSchema = z.object({
  model_type: z.literal('bart'),
  d_model: z.int(),
  vocab_size: z.int(),
  encoder_layers: z.int(),
  decoder_layers: z.int(),
  encoder_attention_heads: z.int(),
  encoder_ffn_dim: z.int(),
  decoder_ffn_dim: z.int(),
  max_position_embeddings: z.int(),
  activation_function: z.enum(['gelu', 'gelu_new', 'relu']),
  scale_embedding: z.optional(z.boolean()),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
  decoder_start_token_id: z.int(),
});

/** BART and RoBERTa keep the first two rows of their position tables unused. */
export const POSITION_OFFSET = 2;

export function embedPositions(table: Tensor, { positions }: Side): Tensor {
  const count = (table.shape[0] as number) - POSITION_OFFSET;
  const rows = literal({
    shape: [count],
    data: new Int32Array(count).map((_, position) => position + POSITION_OFFSET),
  });
  return gather(table, gather(rows, positions));
}

function attentionNames(block: string): AttentionNames {
  const [query, key, value, output] = ['q', 'k', 'v', 'out'].map((part) => `${block}.${part}_proj`);
  return { query, key, value, output, norm: `${block}_layer_norm` };
}

function feedForwardNames(layer: string): FeedForwardNames {
  return { widen: `${layer}.fc1`, narrow: `${layer}.fc2`, norm: `${layer}.final_layer_norm` };
}

export function bart(config: z.infer<typeof bartConfigSchema>): Architecture {
  const { d_model: width, vocab_size: vocabulary } = config;
  const blocksOf = (parameters: Parameters): PostNormBlocks =>
    new PostNormBlocks(parameters, config.activation_function, 1e-5);
  const layersOf = (stack: string, count: number): string[] =>
    Array.from({ length: count }, (_, i) => `${stack}.layers.${i}`);
  const decoderLayers = layersOf('decoder', config.decoder_layers);

  function embed(parameters: Parameters, stack: string, side: Side): Tensor {
    const words = gather(parameters.weight('shared.weight', [vocabulary, width]), side.ids);
    const positionRows = config.max_position_embeddings + POSITION_OFFSET;
    const positions = embedPositions(parameters.weight(`${stack}.embed_positions.weight`, [positionRows, width]), side);
    const scaled = config.scale_embedding ? mul(words, Math.sqrt(width)) : words;
    return blocksOf(parameters).norm(`${stack}.layernorm_embedding`, add(scaled, positions));
  }

  return {
    heads: config.encoder_attention_heads,
    headDepth: width / config.encoder_attention_heads,
    decoderLayers: config.decoder_layers,
    maxTokens: config.max_position_embeddings,
    startToken: config.decoder_start_token_id,
    forcedToken: config.bos_token_id,
    endToken: config.eos_token_id,

    encode(parameters, source) {
      const blocks = blocksOf(parameters);
      let x = embed(parameters, 'encoder', source);
      for (const layer of layersOf('encoder', config.encoder_layers)) {
        const names = attentionNames(`${layer}.self_attn`);
        x = blocks.selfAttention(layer, names, x, source, blocks.keyValues(names, x));
        x = blocks.feedForward(layer, feedForwardNames(layer), x, config.encoder_ffn_dim);
      }
      return x;
    },

    remember: (parameters, encoded, grid) =>
      decoderLayers.map((layer) =>
        spreadBoth(blocksOf(parameters).keyValues(attentionNames(`${layer}.encoder_attn`), encoded), grid),
      ),

    decode(parameters, target, memory, cache) {
      const blocks = blocksOf(parameters);
      const added: KeyValues[] = [];
      let x = embed(parameters, 'decoder', target);
      decoderLayers.forEach((layer, index) => {
        const names = attentionNames(`${layer}.self_attn`);
        added.push(blocks.keyValues(names, x));
        x = blocks.selfAttention(layer, names, x, target, added[index], cache?.[index]);
        x = blocks.crossAttention(
          attentionNames(`${layer}.encoder_attn`),
          x,
          target.grid,
          memory.layers[index],
          memory.mask,
        );
        x = blocks.feedForward(layer, feedForwardNames(layer), x, config.decoder_ffn_dim);
      });
      const logits = matmul(x, parameters.weight('shared.weight', [vocabulary, width]), false, true);
      if (!parameters.has('final_logits_bias')) return { logits, added };
      return { logits: add(logits, parameters.weight('final_logits_bias', [1, vocabulary])), added };
    },
  };
}
