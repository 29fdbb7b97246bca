import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import type { FrozenWeights } from '../engines/engine';
import { LapaError, messageOf } from '../protocol/errors';
import { preparedFolder, type ModelFiles } from '../weights/hub';
import { openSafetensors } from '../weights/safetensors';
import { Tokenizer } from './tokenizer';

export interface OpenModel<Config> {
  config: Config;
  tokenizer: Tokenizer;
  weights: FrozenWeights;
}

/** `kind` says what the schema admits, for the message when it does not. */
export function openModel<Config>(files: ModelFiles, schema: z.ZodMiniType<Config>, kind: string): OpenModel<Config> {
  const config = schema.safeParse(readJson(join(files.folder, 'config.json')));
  if (!config.success) {
    const field = config.error.issues[0].path.join('.');
    throw new LapaError('bad-file', `${files.name} is not ${kind} that LAPA can run: see ${field} in its config.json.`);
  }
  return {
    config: config.data,
    tokenizer: new Tokenizer(readJson(join(files.folder, 'tokenizer.json'))),
    weights: { file: openSafetensors(join(files.folder, 'model.safetensors')), preparedFolder: preparedFolder(files) },
  };
}

function readJson(path: string): object {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as object;
  } catch (error) {
    throw new LapaError('bad-file', `${path} cannot be read: ${messageOf(error)}`);
  }
}
