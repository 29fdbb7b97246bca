import { existsSync } from 'node:fs';
import { LapaError } from '../protocol/errors';
import { parseJson } from '../protocol/json';
import { RUN_FORMAT } from '../protocol/runs';
import { openSafetensors, type Weights, writeSafetensors } from '../weights/safetensors';

export interface Checkpoint {
  weights: Weights;
  state: unknown;
}

/** Weights and state share one file, so that they can never be of different steps. */
export function writeCheckpoint(path: string, weights: Weights, state: object): Promise<void> {
  return writeSafetensors(path, weights, { format: String(RUN_FORMAT), state: JSON.stringify(state) });
}

export function readCheckpoint(path: string): Checkpoint | undefined {
  if (!existsSync(path)) return undefined;
  const { metadata, entries, read } = openSafetensors(path);
  const state = parseJson(metadata.state);
  if (metadata.format !== String(RUN_FORMAT) || state === undefined) {
    throw new LapaError('run', `${path} is not a checkpoint that this version of LAPA can read.`);
  }
  return { weights: new Map([...entries.keys()].map((name) => [name, read(name)])), state };
}
