import type { Value } from '../graph/tensor';

/** Slots are added this many at a time. */
const GROWTH = 8;
/** Room for this many is set aside at a time, since each large allocation sets the garbage collector off. */
const RESERVE = 64;

/**
 * The decoder's keys and values, as cells [sentences, heads, slots, depth]. A sentence's beams share its slots,
 * and each attends only to those of its own ancestors. So a common prefix is stored once, and reordering beams copies
 * nothing.
 */
export class TreeCache {
  slots = GROWTH;
  private buffers: Float32Array[];

  /** `count` is the number of tensors: two for each layer. */
  constructor(
    count: number,
    private readonly sentences: number,
    private readonly heads: number,
    private readonly depth: number,
  ) {
    this.buffers = Array.from({ length: count }, () => new Float32Array(sentences * heads * RESERVE * depth));
  }

  values(): Value[] {
    const { sentences, heads, slots, depth } = this;
    const size = sentences * heads * slots * depth;
    return this.buffers.map((buffer) => ({ shape: [sentences, heads, slots, depth], data: buffer.subarray(0, size) }));
  }

  /** Copies one row of each tensor into a slot. */
  store(sentence: number, slot: number, tensors: Float32Array[], row: number): void {
    if (slot >= this.slots) this.grow();
    const { heads, depth, slots } = this;
    for (const [index, buffer] of this.buffers.entries()) {
      const tensor = tensors[index];
      for (let head = 0; head < heads; head++) {
        const from = (row * heads + head) * depth;
        const to = ((sentence * heads + head) * slots + slot) * depth;
        for (let i = 0; i < depth; i++) buffer[to + i] = tensor[from + i];
      }
    }
  }

  /** Moves each head's slots apart, in place. New slots hold old values, which no beam sees. */
  private grow(): void {
    const strips = this.sentences * this.heads;
    const before = this.slots * this.depth;
    this.slots += GROWTH;
    const after = this.slots * this.depth;
    this.buffers = this.buffers.map((old) => {
      const buffer = strips * after <= old.length ? old : new Float32Array(old.length + strips * RESERVE * this.depth);
      if (buffer !== old) buffer.set(old);
      for (let strip = strips - 1; strip > 0; strip--) {
        buffer.copyWithin(strip * after, strip * before, (strip + 1) * before);
      }
      return buffer;
    });
  }
}
