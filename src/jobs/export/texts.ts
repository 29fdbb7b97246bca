// The files of an export that are not graphs.
import { readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { Architecture } from '../../models/architecture';
import { STRENGTHS } from '../../protocol/rewriting';
import type { FoundAdapter } from '../../workspace/adapters';

const EXPORT_FORMAT = 1;

/** Checkpoints carry defaults for summarising and translating, which Transformers.js would apply to a paraphrase. */
const NOT_FOR_PARAPHRASING = new Set([
  'task_specific_params',
  'prefix',
  'num_beams',
  'early_stopping',
  'length_penalty',
  'no_repeat_ngram_size',
  'min_length',
  'max_length',
  'forced_eos_token_id',
  'forced_bos_token_id',
  '_name_or_path',
]);
const MAX_NEW_TOKENS = 256;

export function promptOf({ metadata: { encoding, style } }: FoundAdapter): string {
  return encoding.prompt.replace('{strength}', style.strength);
}

export function textFiles(
  adapter: FoundAdapter,
  modelFolder: string,
  architecture: Architecture,
): Record<string, string> {
  const [config, tokenizer] = ['config.json', 'tokenizer.json'].map(
    (name) => JSON.parse(readFileSync(join(modelFolder, name), 'utf8')) as Record<string, unknown>,
  );
  const specials = tokenizer.added_tokens as { id: number; content: string }[];
  const spelling = (wanted: unknown): string | undefined => specials.find(({ id }) => id === wanted)?.content;
  const { startToken, forcedToken, endToken, maxTokens, heads, decoderLayers } = architecture;
  const padToken = config.pad_token_id ?? endToken;
  const json = (content: object): string => `${JSON.stringify(content, null, 2)}\n`;
  return {
    'config.json': json({
      ...Object.fromEntries(Object.entries(config).filter(([key]) => !NOT_FOR_PARAPHRASING.has(key))),
      // Python has defaults for these, and Transformers.js has none.
      is_encoder_decoder: true,
      ...(config.model_type === 't5' ? { num_decoder_layers: decoderLayers } : { decoder_attention_heads: heads }),
      lapa_export: EXPORT_FORMAT,
    }),
    'generation_config.json': json({
      decoder_start_token_id: startToken,
      forced_bos_token_id: forcedToken,
      eos_token_id: endToken,
      pad_token_id: padToken,
      max_new_tokens: Math.min(MAX_NEW_TOKENS, maxTokens - 1),
    }),
    'tokenizer.json': JSON.stringify(tokenizer, withPrefixSpace),
    'tokenizer_config.json': json({
      tokenizer_class: config.model_type === 't5' ? 'T5Tokenizer' : 'BartTokenizer',
      eos_token: spelling(endToken),
      pad_token: spelling(padToken),
      model_max_length: maxTokens,
      clean_up_tokenization_spaces: false,
    }),
    'README.md': readme(adapter),
  };
}

/** Newer tokenizer files have only `prepend_scheme`, and Transformers.js 2 then leaves the space off every word. */
function withPrefixSpace(_key: string, part: { type?: string; prepend_scheme?: string } | null): unknown {
  return part?.type === 'Metaspace' ? { add_prefix_space: part.prepend_scheme !== 'never', ...part } : part;
}

function readme(adapter: FoundAdapter): string {
  const { backbone, encoding, style } = adapter.metadata;
  const quoted = (text: string): string => `\`${JSON.stringify(text).replaceAll('`', '\\u0060')}\``;
  const prompt = promptOf(adapter);
  // A folder's path is nobody else's business, and this file may be published.
  const model = isAbsolute(backbone.name) || backbone.name.startsWith('./') ? basename(backbone.name) : backbone.name;
  const input = [
    prompt
      ? `Give it one sentence at a time, after the prompt ${quoted(prompt)}.`
      : 'Give it one sentence at a time, with no prompt.',
    encoding.prompt.includes('{strength}') &&
      `The strength, here ${style.strength} as in its own pairs, can be any of ${STRENGTHS.join(', ')}.`,
    encoding.lowerCasedWords &&
      `Lower-case the sentence and cut it to ${encoding.lowerCasedWords} words, as in its training.`,
    encoding.markers && 'Replace code, links and placeholders with X1, X2 and so on, and put them back afterwards.',
  ];
  return `# A paraphrasing model for Transformers.js

The LAPA adapter ${quoted(adapter.name)} on ${quoted(model)}.
The backbone's weights are inside, so its license applies.

${input.filter(Boolean).join('\n')}

\`\`\`js
import { env, pipeline } from '@huggingface/transformers'; // or '@xenova/transformers'

env.allowLocalModels = true;
env.allowRemoteModels = false;
env.localModelPath = '/models/'; // the folder or URL that holds this folder
const paraphrase = await pipeline('text2text-generation', 'NAME-OF-THIS-FOLDER');
const [{ generated_text }] = await paraphrase(${JSON.stringify(`${prompt}you can make use of the cache.`)});
\`\`\`

The files in \`onnx\` that end in \`_quantized\` are in int8, and the others in float32.
Serve only the pair that you use.
This is the bare model: LAPA's beam search and its checks of meaning are not part of it.
`;
}
