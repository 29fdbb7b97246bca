import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, vi } from 'vitest';
import { selectEngine } from '../../src/engines/select';
import { openBackbone } from '../../src/models/backbone';
import { DEFAULT_ENCODING, Encoder } from '../../src/models/encoding';
import { Random } from '../../src/pairs/random';
import type { Layout } from '../../src/training/layout';
import { resolveModel } from '../../src/weights/hub';
import { tinyPairs, writeRandomModel, type Kind } from './tinyModels';

export const SMALL_ADAPTER = { width: 8, perLayer: 1, trains: 'adapter' } as const;

/** A folder for one test file, which also stands in for the model cache. Call it at the top of the file. */
export function isolatedFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'lapa-'));
  vi.stubEnv('HF_HOME', join(folder, 'cache'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function cpuEngine(precision: 'float32' | 'int8' = 'float32') {
  return (await selectEngine({ device: 'cpu', precision, threads: 1 }, 'training')).engine;
}

export async function tinyBackbone(folder: string, kind: Kind) {
  const backbone = openBackbone(await resolveModel(await writeRandomModel(join(folder, kind), kind)));
  const encoder = new Encoder(backbone.tokenizer, DEFAULT_ENCODING);
  // Of different lengths, so that every batch has padding.
  const examples = tinyPairs(12).map(({ source, target }, index) =>
    encoder.example({ source: source + ' now'.repeat(index % 3), target: target + ' today'.repeat(index % 4) }));
  return { backbone, encoder, examples };
}

export function noise(size: number, range: number, seed: number): Float32Array {
  const random = new Random(seed);
  return new Float32Array(size).map(() => range * (2 * random.next() - 1));
}

/** Weights whose adapters do something. Their ReLUs are firmly on or off, so that finite differences cross no kink. */
export function activeWeights(layout: Layout): Float32Array {
  const vector = layout.initial(new Random(1));
  for (const [name, { data }] of layout.split(vector)) {
    if (name.endsWith('up.weight')) data.set(noise(data.length, 0.03, name.length));
    if (name.endsWith('down.bias')) data.set(data.map((_, index) => (index % 4 === 0 ? -4 : 4)));
  }
  return vector;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Array.from(a).reduce((total, value, index) => total + value * b[index], 0);
}

/** The distance between two vectors, over the length of the second. */
export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  const difference = Array.from(actual, (value, index) => value - expected[index]);
  return Math.sqrt(dot(difference, difference) / dot(expected, expected));
}
