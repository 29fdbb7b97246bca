import type { Values } from '../engines/engine';
import { sizeOf } from '../graph/tensor';
import type { Trainable } from '../models/parameters';
import type { Random } from '../pairs/random';
import type { Weights } from '../weights/safetensors';

/** All trainable weights end to end, or anything of the same shape: a gradient, a moment, a direction. */
export type Vector = Float32Array;

/** Where each named weight lies in a `Vector`. */
export class Layout {
  readonly size: number = 0;
  private readonly offsets = new Map<string, number>();

  constructor(private readonly trainable: ReadonlyMap<string, Trainable>) {
    for (const [name, { shape }] of trainable) {
      this.offsets.set(name, this.size);
      this.size += sizeOf(shape);
    }
  }

  initial(random: Random): Vector {
    return this.join((name) => this.trainable.get(name)!.initial(random));
  }

  join(valuesOf: (name: string) => ArrayLike<number>): Vector {
    const vector = new Float32Array(this.size);
    for (const [name, offset] of this.offsets) vector.set(valuesOf(name), offset);
    return vector;
  }

  /** Views, not copies. */
  split(vector: Vector, prefix = ''): Weights {
    return new Map([...this.offsets].map(([name, offset]) => {
      const { shape } = this.trainable.get(name)!;
      return [prefix + name, { shape, data: vector.subarray(offset, offset + sizeOf(shape)) }];
    }));
  }

  feeds(vector: Vector, prefix = ''): Values {
    return Object.fromEntries(this.split(vector, prefix));
  }

  /** Adds `factor` times the named values to `vector`. */
  accumulate(vector: Vector, values: Values, factor: number): void {
    for (const [name, { data }] of this.split(vector)) addScaled(data, values[name].data as Vector, factor);
  }
}

/** `vector += factor * other`, in place. */
export function addScaled(vector: Vector, other: Vector, factor: number): Vector {
  for (let i = 0; i < vector.length; i++) vector[i] += factor * other[i];
  return vector;
}

export function lengthOf(vector: Vector): number {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += vector[i] * vector[i];
  return Math.sqrt(squares);
}
