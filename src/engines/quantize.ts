import type { Weight } from '../weights/safetensors';

/**
 * Without VNNI, a processor adds pairs of 8-bit products in 16 bits, and 255 * 127 * 2 silently saturates.
 * 255 * 64 * 2 fits, so weights keep to 7 bits and every processor gives the same sums.
 */
const LARGEST_WEIGHT = 64;
/** Rows that are transposed together, so that their writes share cache lines. */
const BAND = 16;

export interface QuantizedMatrix {
  /** [inner, columns]. */
  values: Int8Array;
  /** One for each column. */
  scales: Float32Array;
}

/** The right side of a product, in int8: the weight itself, or its transpose. */
export function quantizeColumns({ shape: [height, width], data }: Weight, transposed: boolean): QuantizedMatrix {
  if (!transposed) return quantizeByColumn(data, height, width);
  const { values, scales } = quantizeByRow(data, height, width);
  return { values: transpose(values, height, width), scales };
}

/** Adding 128.5 makes every value positive, so that truncating rounds it. */
function rounded(value: number): number {
  return ((value + 128.5) | 0) - 128;
}

function quantizeByRow(data: Float32Array, height: number, width: number): QuantizedMatrix {
  const values = new Int8Array(data.length);
  const scales = new Float32Array(height);
  for (let row = 0; row < height; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let peak = 1e-30;
    for (let i = start; i < end; i++) if (Math.abs(data[i]) > peak) peak = Math.abs(data[i]);
    const inverse = LARGEST_WEIGHT / peak;
    for (let i = start; i < end; i++) values[i] = rounded(data[i] * inverse);
    scales[row] = 1 / inverse;
  }
  return { values, scales };
}

function quantizeByColumn(data: Float32Array, height: number, width: number): QuantizedMatrix {
  const values = new Int8Array(data.length);
  const peaks = new Float32Array(width).fill(1e-30);
  for (let row = 0, i = 0; row < height; row++) {
    for (let column = 0; column < width; column++, i++)
      if (Math.abs(data[i]) > peaks[column]) peaks[column] = Math.abs(data[i]);
  }
  const inverses = peaks.map((peak) => LARGEST_WEIGHT / peak);
  for (let row = 0, i = 0; row < height; row++) {
    for (let column = 0; column < width; column++, i++) values[i] = rounded(data[i] * inverses[column]);
  }
  return { values, scales: inverses.map((inverse) => 1 / inverse) };
}

function transpose(values: Int8Array, height: number, width: number): Int8Array {
  const result = new Int8Array(values.length);
  for (let top = 0; top < height; top += BAND) {
    const bottom = Math.min(height, top + BAND);
    for (let column = 0; column < width; column++) {
      for (let row = top; row < bottom; row++) result[column * height + row] = values[row * width + column];
    }
  }
  return result;
}
