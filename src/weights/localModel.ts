import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LapaError } from '../protocol/errors';
import { readRange } from '../disk/files';
import { MODEL_FILES } from './pinned';
import { openSafetensors } from './safetensors';

const SAMPLE_BYTES = 1024;

/** Stands in for a commit. It samples every tensor, since hashing a gigabyte at each start would take seconds. */
export function fingerprint(folder: string): string {
  if (!existsSync(folder)) throw new LapaError('missing-file', `The model folder ${folder} does not exist.`);
  const missing = MODEL_FILES.filter((name) => !existsSync(join(folder, name))).join(', ');
  if (missing) throw new LapaError('missing-file', `The model folder ${folder} has no ${missing}.`);

  const [config, tokenizer, weights] = MODEL_FILES.map((name) => join(folder, name));
  const hash = createHash('sha1').update(readFileSync(config)).update(readFileSync(tokenizer));
  for (const [name, { dtype, shape, offset, bytes }] of openSafetensors(weights).entries) {
    const length = Math.min(bytes, SAMPLE_BYTES);
    const middle = readRange(weights, offset + Math.floor((bytes - length) / 2), length);
    hash.update(`${name} ${dtype} ${shape}`).update(middle);
  }
  return hash.digest('hex');
}
