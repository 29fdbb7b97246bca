import * as z from 'zod/mini';
import type { Engine, Program } from '../engines/engine';
import { add, gather, input, softmax, tanh } from '../graph/ops';
import type { Tensor } from '../graph/tensor';
import type { ModelFiles } from '../weights/hub';
import { embedPositions, POSITION_OFFSET } from './bart';
import { openModel } from './files';
import { linear } from './layers';
import { groupsWithin, sentenceFeeds, sideInputs } from './packing';
import { Parameters } from './parameters';
import { PostNormBlocks } from './postNorm';
import type { Tokenizer } from './tokenizer';

const configSchema = z.object({
  model_type: z.literal('roberta'),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  vocab_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  max_position_embeddings: z.int(),
  hidden_act: z.literal('gelu'),
  layer_norm_eps: z.number(),
  label2id: z.catchall(z.object({ entailment: z.int() }), z.int()),
});

type Config = z.infer<typeof configSchema>;

const TOKEN_BUDGET = 600;

/** RoBERTa with a classifier on each sequence's first token: [sentences, labels] of probabilities. */
function classify(parameters: Parameters, config: Config): Tensor {
  const width = config.hidden_size;
  const side = sideInputs('source', config.num_attention_heads);
  const blocks = new PostNormBlocks(parameters, config.hidden_act, config.layer_norm_eps);
  const table = (name: string, rows: number): Tensor =>
    parameters.weight(`roberta.embeddings.${name}_embeddings.weight`, [rows, width]);
  const words = add(gather(table('word', config.vocab_size), side.ids), table('token_type', 1));
  let x = blocks.norm(
    'roberta.embeddings.LayerNorm',
    add(words, embedPositions(table('position', config.max_position_embeddings), side)),
  );
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `roberta.encoder.layer.${index}`;
    const [query, key, value] = ['query', 'key', 'value'].map((part) => `${layer}.attention.self.${part}`);
    const attention = {
      query,
      key,
      value,
      output: `${layer}.attention.output.dense`,
      norm: `${layer}.attention.output.LayerNorm`,
    };
    const feedForward = {
      widen: `${layer}.intermediate.dense`,
      narrow: `${layer}.output.dense`,
      norm: `${layer}.output.LayerNorm`,
    };
    x = blocks.selfAttention(layer, attention, x, side, blocks.keyValues(attention, x));
    x = blocks.feedForward(layer, feedForward, x, config.intermediate_size);
  }
  const first = gather(x, input('firstRows', ['sentences'], 'int32'));
  const pooled = tanh(linear(parameters, 'classifier.dense', first, width));
  return softmax(linear(parameters, 'classifier.out_proj', pooled, Object.keys(config.label2id).length));
}

/** Judges whether two sentences mean the same, with a model of natural language inference. */
export class Judge {
  private constructor(
    private readonly config: Config,
    private readonly tokenizer: Tokenizer,
    private readonly program: Program,
  ) {}

  static async compile(engine: Engine, files: ModelFiles): Promise<Judge> {
    const { config, tokenizer, weights } = openModel(files, configSchema, 'an inference model');
    const probabilities = classify(new Parameters(weights.file), config);
    return new Judge(config, tokenizer, await engine.compile({ probabilities }, { weights }));
  }

  /** For each pair, the lower of the probabilities that each side entails the other. */
  async sameMeaning(pairs: [string, string][]): Promise<number[]> {
    const entailed = await this.entailment(
      pairs.flatMap(([a, b]): [string, string][] => [
        [a, b],
        [b, a],
      ]),
    );
    return pairs.map((_, index) => Math.min(entailed[2 * index], entailed[2 * index + 1]));
  }

  async entailment(pairs: [premise: string, hypothesis: string][]): Promise<number[]> {
    const { num_attention_heads: heads, max_position_embeddings: positions, label2id } = this.config;
    const sequences = pairs.map((pair) => this.tokenizer.encode(...pair).slice(0, positions - POSITION_OFFSET));
    const results: number[] = [];
    for (const group of groupsWithin(sequences, TOKEN_BUDGET, (ids) => ids.length)) {
      let rows = 0;
      const firstRows = {
        shape: [group.length],
        data: Int32Array.from(group, (ids) => (rows += ids.length) - ids.length),
      };
      const { probabilities } = await this.program.run({ ...sentenceFeeds('source', heads, group, false), firstRows });
      results.push(...group.map((_, row) => probabilities.data[row * probabilities.shape[1] + label2id.entailment]));
    }
    return results;
  }

  dispose(): Promise<void> {
    return this.program.dispose();
  }
}
