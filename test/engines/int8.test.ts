import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { quantizeColumns } from '../../src/engines/quantize';
import { frozen, input, matmul } from '../../src/graph/ops';
import { openSafetensors, writeSafetensors } from '../../src/weights/safetensors';
import { cpuEngine, isolatedFolder, noise, relativeError } from '../support/tinyBackbone';

const folder = isolatedFolder();
const SIZE = 256;
let files = 0;

async function product(weight: Float32Array, transposed: boolean, precision: 'int8' | 'float32') {
  const path = join(folder, `${files++}.safetensors`);
  await writeSafetensors(path, new Map([['w', { shape: [SIZE, SIZE], data: weight }]]));
  const y = matmul(input('x', ['rows', SIZE]), frozen('w', [SIZE, SIZE]), false, transposed);
  const weights = { file: openSafetensors(path), preparedFolder: `${path}.prepared` };
  const program = await (await cpuEngine(precision)).compile({ y }, { weights });
  return async (data: Float32Array) => (await program.run({ x: { shape: [data.length / SIZE, SIZE], data } })).y.data;
}

describe.each([false, true])('an int8 product, transposed: %s', (transposed) => {
  it.each([1, -1])('is exact when every activation and weight is at its limit, %i', async (sign) => {
    const multiply = await product(new Float32Array(SIZE * SIZE).fill(sign), transposed, 'int8');
    for (const value of await multiply(new Float32Array(8 * SIZE).fill(1))) expect(value).toBeCloseTo(sign * SIZE, 2);
  });

  it('is within 1.5% of float32', async () => {
    const [weight, x] = [noise(SIZE * SIZE, 1, 1), noise(8 * SIZE, 3, 2)];
    const exact = await (await product(weight, transposed, 'float32'))(x);
    expect(relativeError(await (await product(weight, transposed, 'int8'))(x), exact)).toBeLessThan(0.015);
  });

  it('gives a row the same result beside a huge row and a row of zeros', async () => {
    const multiply = await product(noise(SIZE * SIZE, 1, 1), transposed, 'int8');
    const row = noise(SIZE, 1, 3);
    const together = await multiply(Float32Array.of(...row, ...noise(SIZE, 1e4, 4), ...new Float32Array(SIZE)));
    expect(together.slice(0, SIZE)).toEqual(await multiply(row));
    expect(together.slice(2 * SIZE).every((value) => value === 0)).toBe(true);
  });

  it('keeps two products within 16 bits, whatever the processor', () => {
    const { values } = quantizeColumns({ shape: [48, 20], data: noise(960, 5, 5) }, transposed);
    expect(2 * 255 * Math.max(...Array.from(values, Math.abs))).toBeLessThanOrEqual(32767);
  });
});

it("keeps the long tail of the logits' gradient", async () => {
  const words = 20_000;
  const path = join(folder, 'head.safetensors');
  await writeSafetensors(path, new Map([['w', { shape: [words, 4], data: new Float32Array(4 * words).fill(1) }]]));
  const y = matmul(input('x', [1, words]), frozen('w', [words, 4]));
  const weights = { file: openSafetensors(path), preparedFolder: `${path}.prepared` };
  const program = await (await cpuEngine('int8')).compile({ y }, { weights });
  // The right word has half the probability, and the rest is spread thin.
  const data = new Float32Array(words).fill(0.5 / (words - 1)).fill(-0.5, 0, 1);
  expect((await program.run({ x: { shape: [1, words], data } })).y.data[0]).toBeCloseTo(0, 3);
});
