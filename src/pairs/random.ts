/** The finalizer of MurmurHash3: every bit of the input reaches every bit of the output. */
function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/** A seeded generator (sfc32). Each list of seeds gives a stream of its own, so `new Random(seed, step)` is safe. */
export class Random {
  private readonly state = Int32Array.of(1, 2, 3, 4);

  constructor(...seeds: number[]) {
    const bits = new DataView(new ArrayBuffer(8));
    for (const seed of seeds) {
      bits.setFloat64(0, seed);
      this.state.forEach((word, index) => {
        this.state[index] = mix(mix(word + 0x9e3779b9 + bits.getInt32(0)) ^ bits.getInt32(4));
      });
    }
    for (let round = 0; round < 12; round++) this.next();
  }

  /** Uniform from 0 up to, but not including, 1. */
  next(): number {
    const { state } = this;
    const result = (state[0] + state[1] + state[3]++) >>> 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result / 2 ** 32;
  }

  int(below: number): number {
    return Math.floor(this.next() * below);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(items.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.int(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}
