import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LapaError } from '../../src/protocol/errors';
import { openSafetensors, writeSafetensors } from '../../src/weights/safetensors';
import { filesUnder, newFolder } from '../faults/processes';

const FIXTURE = join(import.meta.dirname, 'fixtures/written-by-python.safetensors');
const path = join(newFolder(), 'file.safetensors');

function withHeader(header, dataBytes) {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer), json, Buffer.alloc(dataBytes)]);
}

test("a file from Python's safetensors gives the values that PyTorch reads", () => {
  const { metadata, read } = openSafetensors(FIXTURE);
  const exact = { shape: [2, 3], data: Float32Array.of(0, -1.5, 0.333251953125, 65504, 2 ** -24, -Infinity) };
  expect(metadata).toEqual({ format: 'pt' });
  expect(read('float32')).toEqual(exact);
  expect(read('float16')).toEqual(exact);
  expect(read('bfloat16').data).toEqual(Float32Array.of(0, -1.5, 0.333984375, 65536, 2 ** -24, -Infinity));
  expect(read('scalar')).toEqual({ shape: [], data: Float32Array.of(7) });
  expect(read('empty')).toEqual({ shape: [0, 3], data: new Float32Array() });
  expect(() => read('ids')).toThrow(/ids in .* is I64/);
  expect(() => read('absent')).toThrow(/no tensor named absent/);
});

test('any tensors come back exactly, and aligned', async () => {
  const data = fc.oneof(fc.float32Array(), fc.int8Array(), fc.uint8Array()).map((array) => array.subarray(1));
  const name = fc.string({ unit: 'grapheme' }).filter((text) => !text.startsWith('__'));
  const property = fc.asyncProperty(fc.dictionary(name, data), fc.dictionary(name, name), async (arrays, metadata) => {
    const tensors = new Map(Object.entries(arrays).map(([key, data]) => [key, { shape: [1, data.length], data }]));
    await writeSafetensors(path, tensors, metadata);
    const file = openSafetensors(path);
    expect(file.metadata).toEqual({ ...metadata });
    expect(file.entries.size).toBe(tensors.size);
    expect((8 + readFileSync(path).readUInt32LE()) % 64).toBe(0);
    for (const [key, { shape, data }] of tensors) {
      expect(new data.constructor(file.readBytes(key).buffer)).toEqual(data);
      expect(file.entries.get(key).shape).toEqual(shape);
      expect(file.entries.get(key).offset % data.BYTES_PER_ELEMENT).toBe(0);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a file cut at any byte is called truncated', () => {
  const whole = readFileSync(FIXTURE);
  for (let length = 0; length < whole.length; length++) {
    writeFileSync(path, whole.subarray(0, length));
    expect(() => openSafetensors(path)).toThrow(/is truncated/);
  }
});

test('a file cut after it was opened is not read as zeros', () => {
  writeFileSync(path, readFileSync(FIXTURE));
  const file = openSafetensors(path);
  truncateSync(path, file.entries.get('float32').offset + 4);
  expect(() => file.read('float32')).toThrow(/is truncated/);
});

const tensor = (start, end, shape = [1]) => ({ dtype: 'F32', shape, data_offsets: [start, end] });

test.each([
  ['<!doctype html><title>Sign in</title>', /is not a safetensors file/],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:00\n', /git lfs pull/],
  [withHeader({ a: { ...tensor(0, 4), dtype: 'F5' } }, 4), /is not a safetensors file/],
  [withHeader({ a: tensor(0, 4, [-1]) }, 4), /is not a safetensors file/],
  [withHeader({ a: tensor(0, 4, [2 ** 40]) }, 4), /size of a does not match its shape/],
  [withHeader({ a: tensor(0, 4), b: tensor(0, 4) }, 8), /overlap or leave gaps/],
])('bad file %# is refused with its cause', (content, message) => {
  writeFileSync(path, content);
  expect(() => openSafetensors(path)).toThrow(message);
});

test('a changed byte gives a readable file or a clear error', () => {
  const whole = readFileSync(FIXTURE);
  fc.assert(
    fc.property(fc.nat(whole.length - 1), fc.nat(255), (position, value) => {
      writeFileSync(path, whole.with(position, value));
      try {
        const { entries, readBytes } = openSafetensors(path);
        for (const [name, { bytes }] of entries) expect(readBytes(name)).toHaveLength(bytes);
      } catch (error) {
        expect(error).toBeInstanceOf(LapaError);
      }
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('a write that fails leaves the old file, and nothing else', async () => {
  const folder = newFolder();
  writeFileSync(join(folder, 'old'), 'old');
  await expect(
    writeSafetensors(join(folder, 'old'), new Map([['a', { shape: [2], data: Float32Array.of(1) }]])),
  ).rejects.toThrow();
  await expect(writeSafetensors(join(folder, 'old', 'below'), new Map())).rejects.toMatchObject({ code: 'disk' });
  expect(filesUnder(folder)).toEqual(['old']);
  expect(readFileSync(join(folder, 'old'), 'utf8')).toBe('old');
});
