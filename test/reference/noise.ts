import { createHash } from 'node:crypto';

/** Numbers from -1 to 1 that make_fixtures.py computes too. */
export function noise(label: string, size: number): Float32Array {
  const stream = createHash('shake128', { outputLength: size }).update(label).digest();
  return new Float32Array(new Int8Array(stream)).map((value) => value / 128);
}
