// The adapter file format: safetensors, with LAPA's metadata as JSON under one key.
import { ADAPTER_FORMAT, type AdapterMetadata, adapterMetadataSchema } from '../protocol/adapters';
import { LapaError } from '../protocol/errors';
import { parseJson } from '../protocol/json';
import {
  encodeSafetensors, openSafetensors, type SafetensorsFile, type StoredTensor, type Weight, type Weights,
} from '../weights/safetensors';

const METADATA_KEY = 'lapa';
const SCALE_SUFFIX = ':scale';

export function encodeAdapter(weights: Weights, metadata: AdapterMetadata): Uint8Array[] {
  const tensors = new Map<string, StoredTensor>();
  for (const [name, weight] of weights) {
    if (!isFinite(weight)) {
      throw new LapaError('diverged', `The adapter was not saved, because ${name} holds numbers that are not finite.`);
    }
    if (metadata.dataType === 'int8' && weight.shape.length > 1) {
      const { values, scales } = quantizeRows(weight);
      tensors.set(name, { shape: weight.shape, data: values });
      tensors.set(name + SCALE_SUFFIX, { shape: [scales.length], data: scales });
    } else {
      tensors.set(name, weight);
    }
  }
  // Checked here, so that a file which could not be read back never replaces a good one.
  return encodeSafetensors(tensors, { [METADATA_KEY]: JSON.stringify(adapterMetadataSchema.parse(metadata)) });
}

export function readAdapterMetadata(path: string): AdapterMetadata {
  return openAdapter(path).metadata;
}

export function readAdapterWeights(path: string): Weights {
  const { file } = openAdapter(path);
  const weights: Weights = new Map();
  for (const [name, { dtype }] of file.entries) {
    if (name.endsWith(SCALE_SUFFIX)) continue;
    const weight = dtype === 'I8' ? dequantizeRows(file, name) : file.read(name);
    if (!isFinite(weight)) throw new LapaError('adapter', `${path} is damaged: ${name} is not finite.`);
    weights.set(name, weight);
  }
  return weights;
}

function openAdapter(path: string): { file: SafetensorsFile; metadata: AdapterMetadata } {
  let file;
  try {
    file = openSafetensors(path);
  } catch (error) {
    throw error instanceof LapaError && error.code === 'bad-file' ? new LapaError('adapter', error.message) : error;
  }
  if (!(METADATA_KEY in file.metadata)) throw new LapaError('adapter', `${path} is not a LAPA adapter.`);
  const stored = parseJson(file.metadata[METADATA_KEY]) as { format?: number } | null | undefined;
  if (Number(stored?.format) > ADAPTER_FORMAT) {
    throw new LapaError('adapter', `${path} was made by a newer version of LAPA. Update LAPA to use it.`);
  }
  const { data: metadata, error } = adapterMetadataSchema.safeParse(stored);
  if (metadata) return { file, metadata };
  const field = ['metadata', ...error.issues[0].path].join('.');
  throw new LapaError('adapter', `${path} is damaged: its ${field} is not valid.`);
}

function isFinite({ data }: Weight): boolean {
  for (let i = 0; i < data.length; i++) if (!Number.isFinite(data[i])) return false;
  return true;
}

function quantizeRows({ shape: [rows], data }: Weight): { values: Int8Array; scales: Float32Array } {
  const width = data.length / rows;
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let largest = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(data[i]));
    scales[row] = largest / 127;
    if (largest > 0) for (let i = start; i < end; i++) values[i] = Math.round((data[i] / largest) * 127);
  }
  return { values, scales };
}

function dequantizeRows(file: SafetensorsFile, name: string): Weight {
  const { shape } = file.entries.get(name)!;
  const scales = file.read(name + SCALE_SUFFIX).data;
  const data = new Float32Array(new Int8Array(file.readBytes(name).buffer));
  const width = data.length / shape[0];
  for (let i = 0; i < data.length; i++) data[i] *= scales[Math.floor(i / width)];
  return { shape, data };
}
