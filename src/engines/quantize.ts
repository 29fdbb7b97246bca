import type { Weight } from '../weights/safetensors';

/**
 * Without VNNI, a processor adds pairs of 8-bit products in 16 bits, and 255 * 127 * 2 silently saturates.
 * 255 * 64 * 2 fits, so weights keep to 7 bits and every processor gives the same sums.
 */
const LARGEST_WEIGHT = 64;
const TILE = 64;

export interface QuantizedMatrix {
  /** [inner, columns]. */
  values: Int8Array;
  /** One for each column. */
  scales: Float32Array;
}

/** The right side of a product, in int8: the weight itself, or its transpose. */
export function quantizeColumns({ shape, data }: Weight, transposed: boolean): QuantizedMatrix {
  const [height, width] = shape;
  const scales = new Float32Array(transposed ? height : width);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const size = Math.abs(data[row * width + column]) / LARGEST_WEIGHT;
      const owner = transposed ? row : column;
      if (size > scales[owner]) scales[owner] = size;
    }
  }

  const inverses = scales.map((scale) => (scale > 0 ? 1 / scale : 0));
  const values = new Int8Array(data.length);
  // Bands of rows keep a transposed write within the cache.
  for (let top = 0; top < height; top += transposed ? TILE : 1) {
    const bottom = Math.min(height, top + (transposed ? TILE : 1));
    for (let column = 0; column < width; column++) {
      for (let row = top; row < bottom; row++) {
        const value = Math.floor(data[row * width + column] * inverses[transposed ? row : column] + 0.5);
        values[transposed ? column * height + row : row * width + column] = value;
      }
    }
  }
  return { values, scales };
}
