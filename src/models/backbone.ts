import * as z from 'zod/mini';
import type { FrozenWeights } from '../engines/engine';
import type { ModelFiles } from '../weights/hub';
import type { Architecture } from './architecture';
import { bart, bartConfigSchema } from './bart';
import { openModel } from './files';
import { t5, t5ConfigSchema } from './t5';
import type { Tokenizer } from './tokenizer';

/** A pretrained encoder and decoder. */
export interface Backbone {
  name: string;
  commit: string;
  architecture: Architecture;
  tokenizer: Tokenizer;
  weights: FrozenWeights;
}

const configSchema = z.discriminatedUnion('model_type', [bartConfigSchema, t5ConfigSchema]);

export function openBackbone(files: ModelFiles): Backbone {
  const { config, tokenizer, weights } = openModel(files, configSchema, 'a BART or T5 model');
  const architecture = config.model_type === 'bart' ? bart(config) : t5(config);
  return { name: files.name, commit: files.commit, architecture, tokenizer, weights };
}
