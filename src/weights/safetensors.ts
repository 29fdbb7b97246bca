import { statSync } from 'node:fs';
import * as z from 'zod/mini';
import { LapaError } from '../protocol/errors';
import { readRange, writeAtomically } from '../disk/files';

export interface Weight {
  shape: number[];
  data: Float32Array;
}

export type Weights = Map<string, Weight>;

export interface StoredTensor {
  shape: number[];
  data: Float32Array | Int8Array | Uint8Array;
}

export interface TensorEntry {
  dtype: string;
  shape: number[];
  /** From the start of the file. */
  offset: number;
  bytes: number;
}

export interface SafetensorsFile {
  path: string;
  metadata: Record<string, string>;
  entries: Map<string, TensorEntry>;
  /** A fresh buffer that starts at offset 0, so any typed array can view it. */
  readBytes(name: string): Uint8Array;
  /** An F32, F16 or BF16 tensor, as float32. */
  read(name: string): Weight;
}

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;
const ALIGNMENT = 64;
const ELEMENT_BYTES = {
  BOOL: 1, U8: 1, I8: 1, F8_E4M3: 1, F8_E5M2: 1, U16: 2, I16: 2, F16: 2, BF16: 2,
  U32: 4, I32: 4, F32: 4, U64: 8, I64: 8, F64: 8,
};

const count = z.int().check(z.minimum(0));
const headerSchema = z.catchall(
  z.object({ __metadata__: z.nullish(z.record(z.string(), z.string())) }),
  z.object({
    dtype: z.enum(Object.keys(ELEMENT_BYTES) as (keyof typeof ELEMENT_BYTES)[]),
    shape: z.array(count),
    data_offsets: z.tuple([count, count]),
  }),
);

/** Reads and checks the header. Tensors are read by range when asked for, and no handle stays open. */
export function openSafetensors(path: string): SafetensorsFile {
  const { metadata, entries } = readHeader(path);
  const entryOf = (name: string): TensorEntry => {
    const entry = entries.get(name);
    if (!entry) throw new LapaError('bad-file', `${path} has no tensor named ${name}.`);
    return entry;
  };
  const readBytes = (name: string): Uint8Array => {
    const { offset, bytes } = entryOf(name);
    const data = readRange(path, offset, bytes);
    if (data.length < bytes) throw truncated(path);
    return new Uint8Array(data.buffer);
  };
  const read = (name: string): Weight => {
    const { dtype, shape } = entryOf(name);
    const decode = DECODERS[dtype];
    if (!decode) throw new LapaError('bad-file', `${name} in ${path} is ${dtype}, not F32, F16 or BF16.`);
    return { shape, data: decode(readBytes(name).buffer) };
  };
  return { path, metadata, entries, readBytes, read };
}

export async function writeSafetensors(
  path: string,
  tensors: Map<string, StoredTensor>,
  metadata: Record<string, string> = {},
): Promise<void> {
  await writeAtomically(path, encodeSafetensors(tensors, metadata));
}

/** The file's bytes, as views of the tensors rather than copies. */
export function encodeSafetensors(tensors: Map<string, StoredTensor>, metadata: Record<string, string>): Uint8Array[] {
  // The format allows no gaps, so floats go first to stay aligned.
  const ordered = [...tensors].sort(([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  let end = 0;
  const entries = ordered.map(([name, { shape, data }]) => {
    if (elementCount(shape) !== data.length) throw new Error(`${name} has ${data.length} values for shape [${shape}].`);
    const dtype = data instanceof Float32Array ? 'F32' : data instanceof Int8Array ? 'I8' : 'U8';
    return [name, { dtype, shape, data_offsets: [end, (end += data.byteLength)] }];
  });
  const json = JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) });
  const header = Buffer.alloc(Math.ceil((LENGTH_BYTES + Buffer.byteLength(json)) / ALIGNMENT) * ALIGNMENT, ' ');
  header.writeBigUInt64LE(BigInt(header.length - LENGTH_BYTES));
  header.write(json, LENGTH_BYTES);
  return [header, ...ordered.map(([, { data }]) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength))];
}

function readHeader(path: string): Pick<SafetensorsFile, 'metadata' | 'entries'> {
  const foreign = new LapaError('bad-file', `${path} is not a safetensors file.`);
  const opening = readRange(path, 0, 64);
  if (opening.includes('git-lfs')) {
    throw new LapaError('bad-file', `${path} is only a Git LFS pointer. Run "git lfs pull" to fetch the file.`);
  }
  if (opening.length <= LENGTH_BYTES) throw truncated(path);
  const headerBytes = Number(opening.readBigUInt64LE());
  if (headerBytes > MAX_HEADER_BYTES || opening[LENGTH_BYTES] !== '{'.charCodeAt(0)) throw foreign;
  const dataStart = LENGTH_BYTES + headerBytes;
  const { size } = statSync(path);
  if (dataStart > size) throw truncated(path);

  const json = readRange(path, LENGTH_BYTES, headerBytes).toString();
  let header;
  try {
    header = headerSchema.parse(JSON.parse(json));
  } catch {
    throw foreign;
  }
  const { __metadata__: metadata, ...tensors } = header;
  const entries = new Map<string, TensorEntry>();
  for (const [name, { dtype, shape, data_offsets: [start, end] }] of Object.entries(tensors)) {
    if (end - start !== elementCount(shape) * ELEMENT_BYTES[dtype]) {
      throw new LapaError('bad-file', `${path} is damaged: the size of ${name} does not match its shape.`);
    }
    if (dataStart + end > size) throw truncated(path);
    entries.set(name, { dtype, shape, offset: dataStart + start, bytes: end - start });
  }
  let position = dataStart;
  for (const { offset, bytes } of [...entries.values()].sort((a, b) => a.offset - b.offset || a.bytes - b.bytes)) {
    if (offset !== position) throw new LapaError('bad-file', `${path} is damaged: its tensors overlap or leave gaps.`);
    position += bytes;
  }
  return { metadata: metadata ?? {}, entries };
}

function truncated(path: string): LapaError {
  return new LapaError('bad-file', `${path} is truncated: it ends before its data does.`);
}

function elementCount(shape: number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

const DECODERS: Partial<Record<string, (buffer: ArrayBufferLike) => Float32Array>> = {
  F32: (buffer) => new Float32Array(buffer),
  F16: fromFloat16,
  BF16: fromBfloat16,
};

/** A bfloat16 is the upper half of a float32. */
function fromBfloat16(buffer: ArrayBufferLike): Float32Array {
  const words = new Uint32Array(new Uint16Array(buffer));
  for (let i = 0; i < words.length; i++) words[i] <<= 16;
  return new Float32Array(words.buffer);
}

let float16Table: Float32Array | undefined;

function fromFloat16(buffer: ArrayBufferLike): Float32Array {
  const table = (float16Table ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => halfToFloat(bits)));
  const halves = new Uint16Array(buffer);
  const floats = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) floats[i] = table[halves[i]];
  return floats;
}

function halfToFloat(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}
