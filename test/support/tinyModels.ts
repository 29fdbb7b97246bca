import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/pairs/random';
import { writeSafetensors } from '../../src/weights/safetensors';

export type Kind = 'bart' | 't5';
export const KINDS: Kind[] = ['bart', 't5'];

export interface Sizes {
  width: number;
  heads: number;
  inner: number;
  layers: number;
  vocabulary: number;
}

const WORDS =
  `paraphrase light medium strong the a an is are was to of and in on it you we can use need must open close file
  start begin stop end big large small quick fast shows displays pump valve report today now`.split(/\s+/);
const CHARACTERS = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
const SPECIALS = ['<s>', '<pad>', '</s>', '<unk>'];
const PIECES = [...SPECIALS, '▁', ...CHARACTERS, ...WORDS.map((word) => `▁${word}`)];

export const TINY: Sizes = { width: 32, heads: 2, inner: 64, layers: 2, vocabulary: PIECES.length };

function tokenizer(kind: Kind) {
  const special = (id: string) => ({ SpecialToken: { id, type_id: 0 } });
  const single = [...(kind === 'bart' ? [special('<s>')] : []), { Sequence: { id: 'A', type_id: 0 } }, special('</s>')];
  const metaspace = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always' };
  return {
    version: '1.0',
    added_tokens: SPECIALS.map((content, id) => ({
      id,
      content,
      special: true,
      single_word: false,
      lstrip: false,
      rstrip: false,
      normalized: false,
    })),
    normalizer: null,
    pre_tokenizer: { type: 'Sequence', pretokenizers: [{ type: 'WhitespaceSplit' }, metaspace] },
    post_processor: {
      type: 'TemplateProcessing',
      single,
      pair: single,
      special_tokens: Object.fromEntries(SPECIALS.map((id, index) => [id, { id, ids: [index], tokens: [id] }])),
    },
    decoder: metaspace,
    model: { type: 'Unigram', unk_id: 3, vocab: PIECES.map((piece) => [piece, -1]) },
  };
}

function bart({ width, heads, inner, layers, vocabulary }: Sizes) {
  const shapes: Record<string, number[]> = { 'shared.weight': [vocabulary, width] };
  const biased = (name: string, ...shape: number[]) =>
    Object.assign(shapes, { [`${name}.weight`]: shape, [`${name}.bias`]: [shape[0]] });
  for (const stack of ['encoder', 'decoder']) {
    shapes[`${stack}.embed_positions.weight`] = [1026, width];
    biased(`${stack}.layernorm_embedding`, width);
    for (let index = 0; index < layers; index++) {
      const layer = `${stack}.layers.${index}`;
      for (const block of stack === 'encoder' ? ['self_attn'] : ['self_attn', 'encoder_attn']) {
        for (const part of ['q', 'k', 'v', 'out']) biased(`${layer}.${block}.${part}_proj`, width, width);
        biased(`${layer}.${block}_layer_norm`, width);
      }
      biased(`${layer}.fc1`, inner, width);
      biased(`${layer}.fc2`, width, inner);
      biased(`${layer}.final_layer_norm`, width);
    }
  }
  const config = {
    model_type: 'bart',
    d_model: width,
    vocab_size: vocabulary,
    encoder_layers: layers,
    decoder_layers: layers,
    encoder_attention_heads: heads,
    decoder_attention_heads: heads,
    encoder_ffn_dim: inner,
    decoder_ffn_dim: inner,
    max_position_embeddings: 1024,
    activation_function: 'gelu',
    bos_token_id: 0,
    pad_token_id: 1,
    eos_token_id: 2,
    decoder_start_token_id: 2,
  };
  return { shapes, config };
}

function t5({ width, heads, inner, layers, vocabulary }: Sizes) {
  const shapes: Record<string, number[]> = {
    'shared.weight': [vocabulary, width],
    'lm_head.weight': [vocabulary, width],
  };
  for (const stack of ['encoder', 'decoder']) {
    shapes[`${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`] = [32, heads];
    shapes[`${stack}.final_layer_norm.weight`] = [width];
    const blocks = ['SelfAttention', ...(stack === 'decoder' ? ['EncDecAttention'] : []), 'DenseReluDense'];
    for (let index = 0; index < layers; index++) {
      blocks.forEach((block, place) => {
        const layer = `${stack}.block.${index}.layer.${place}`;
        const parts =
          block === 'DenseReluDense'
            ? { wi_0: [inner, width], wi_1: [inner, width], wo: [width, inner] }
            : Object.fromEntries(['q', 'k', 'v', 'o'].map((part) => [part, [width, width]]));
        for (const [part, shape] of Object.entries(parts)) shapes[`${layer}.${block}.${part}.weight`] = shape;
        shapes[`${layer}.layer_norm.weight`] = [width];
      });
    }
  }
  const config = {
    model_type: 't5',
    d_model: width,
    d_kv: width / heads,
    d_ff: inner,
    vocab_size: vocabulary,
    num_heads: heads,
    num_layers: layers,
    feed_forward_proj: 'gated-gelu',
    tie_word_embeddings: false,
    pad_token_id: 1,
    eos_token_id: 2,
    decoder_start_token_id: 1,
  };
  return { shapes, config };
}

/** Writes a backbone with random weights into `folder`, and returns the folder. */
export async function writeRandomModel(folder: string, kind: Kind, sizes = TINY, seed = 1): Promise<string> {
  const { shapes, config } = kind === 'bart' ? bart(sizes) : t5(sizes);
  const random = new Random(seed);
  const tensors = new Map(
    Object.entries(shapes).map(([name, shape]) => {
      const center = /norm.*weight$/.test(name) ? 1 : 0;
      // T5 leaves the scaling of attention scores to its query weights.
      const range = shape.length === 1 ? 0.1 : Math.sqrt(3 / shape[1]) / (/\.q\.weight$/.test(name) ? 4 : 1);
      const data = new Float32Array(shape.reduce((a, b) => a * b));
      for (let index = 0; index < data.length; index++) data[index] = center + range * (2 * random.next() - 1);
      return [name, { shape, data }];
    }),
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(tokenizer(kind)));
  await writeSafetensors(join(folder, 'model.safetensors'), tensors, { format: 'pt' });
  return folder;
}

/** Short pairs in the tiny vocabulary, whose style swaps a few words. */
export function tinyPairs(count: number, seed = 1): { source: string; target: string }[] {
  const swaps = { start: 'begin', big: 'large', quick: 'fast', stop: 'end' };
  const parts = [
    ['we', 'you'],
    ['can', 'must'],
    ['start', 'stop', 'open', 'use'],
    ['the', 'a'],
    ['big', 'quick'],
    ['pump', 'valve', 'report', 'file'],
    ['today', 'now'],
  ];
  const all = parts.reduce(
    (sentences, choices) => sentences.flatMap((words) => choices.map((word) => [...words, word])),
    [[]] as string[][],
  );
  return new Random(seed)
    .shuffled(all)
    .slice(0, count)
    .map((words) => ({
      source: words.join(' '),
      target: words.map((word) => swaps[word] ?? word).join(' '),
    }));
}
