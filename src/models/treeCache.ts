import type { Value } from '../graph/tensor';

/** Slots are added this many at a time. */
const GROWTH = 8;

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
    this.buffers = Array.from({ length: count }, () => new Float32Array(sentences * heads * GROWTH * depth));
  }

  values(): Value[] {
    return this.buffers.map((data) => ({ shape: [this.sentences, this.heads, this.slots, this.depth], data }));
  }

  /** Copies one row of each tensor into a slot. */
  store(sentence: number, slot: number, tensors: Float32Array[], row: number): void {
    if (slot >= this.slots) this.grow();
    const { heads, depth, slots } = this;
    this.buffers.forEach((buffer, index) => {
      for (let head = 0; head < heads; head++) {
        const from = (row * heads + head) * depth;
        buffer.set(tensors[index].subarray(from, from + depth), ((sentence * heads + head) * slots + slot) * depth);
      }
    });
  }

  private grow(): void {
    const before = this.slots * this.depth;
    this.slots += GROWTH;
    const after = this.slots * this.depth;
    this.buffers = this.buffers.map((old) => {
      const grown = new Float32Array(this.sentences * this.heads * after);
      for (let strip = 0; strip * before < old.length; strip++) {
        grown.set(old.subarray(strip * before, (strip + 1) * before), strip * after);
      }
      return grown;
    });
  }
}
