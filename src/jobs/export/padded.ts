// LAPA's graphs take tokens as rows, with the index inputs of `sideFeeds`. Transformers.js feeds padded batches. Here
// every place of a batch counts as a token, the mask hides the padding, and the indices are computed inside the graph.
import { ELEMENT_TYPES, type OnnxWriter } from '../../engines/onnx/writer';
import type { Tensor } from '../../graph/tensor';
import { HIDDEN, MAX_DISTANCE, type Side } from '../../models/packing';

/** The names of ONNX values that each hold one size. */
export interface Batch {
  sentences: string;
  length: string;
}

export class PaddedInputs {
  /** What stands for each input of a graph. It is written only if the graph uses it. */
  readonly substitutes = new Map<Tensor, () => string>();

  constructor(
    private readonly writer: OnnxWriter,
    private readonly heads: number,
  ) {}

  size(value: string, axis: number): string {
    return this.writer.node('Shape', [value], { start: axis, end: axis + 1 });
  }

  batchOf(value: string): Batch {
    return { sentences: this.size(value, 0), length: this.size(value, 1) };
  }

  /** A size of zero means zero. */
  reshaped(value: string, ...sizes: (string | number)[]): string {
    const { writer } = this;
    const shape = writer.node(
      'Concat',
      sizes.map((size) => (typeof size === 'number' ? writer.integers([size]) : size)),
      { axis: 0 },
    );
    return writer.node('Reshape', [value, shape], { allowzero: 1 });
  }

  /** [sentences, length, width] as [tokens, width]. */
  rows(value: string, batch: Batch, width: number): string {
    return this.reshaped(value, this.tokens(batch), width);
  }

  /** An attention mask of ones and zeros as [sentences, 1, 1, length], to be added to scores. */
  paddingMask(attentionMask: string): string {
    const { writer } = this;
    const seen = writer.node('Cast', [attentionMask], { to: ELEMENT_TYPES.float32 });
    return this.hiding(
      writer.node('Unsqueeze', [writer.node('Sub', [writer.scalar(1), seen]), writer.integers([1, 2])]),
    );
  }

  grid({ grid }: Side, batch: Batch): void {
    const { writer, heads, substitutes } = this;
    const { sentences, length } = batch;
    const swapped = (...sizes: (string | number)[]): string => {
      const vectors = this.range(writer.node('Mul', [this.tokens(batch), writer.integers([heads])]));
      return writer.node('Transpose', [this.reshaped(vectors, sentences, ...sizes)], { perm: [0, 2, 1] });
    };
    substitutes.set(grid.cellSources, () => swapped(length, heads));
    substitutes.set(grid.rowCells, () => this.rows(swapped(heads, length), batch, heads));
    substitutes.set(grid.filled, () => writer.scalar(1));
  }

  /** Tokens that see all of their sentence or, given `past`, so many cached tokens and those up to themselves. */
  side(side: Side, ids: string, visible: { attentionMask: string } | { past: string }): Batch {
    const { writer, substitutes } = this;
    const batch = this.batchOf(ids);
    const past = 'past' in visible ? visible.past : writer.integers([0]);
    const keys = writer.node('Add', [past, batch.length]);
    const positions = this.range(keys, past);
    const forEachSentence = (value: string, ...sizes: string[]): string =>
      writer.node('Expand', [value, writer.node('Concat', [batch.sentences, batch.length, ...sizes], { axis: 0 })]);
    const distances = (): string => {
      const difference = writer.node('Sub', [
        this.range(keys),
        writer.node('Unsqueeze', [positions, writer.integers([1])]),
      ]);
      return writer.node('Cast', [difference], { to: ELEMENT_TYPES.float32 });
    };
    const clipped = (least: number, most: number): string =>
      writer.node('Clip', [distances(), writer.scalar(least), writer.scalar(most)]);

    this.grid(side, batch);
    substitutes.set(side.ids, () => this.reshaped(ids, -1));
    substitutes.set(side.positions, () => this.reshaped(forEachSentence(positions), -1));
    substitutes.set(side.mask, () =>
      'past' in visible ? this.hiding(clipped(0, 1)) : this.paddingMask(visible.attentionMask),
    );
    substitutes.set(side.distances, () => {
      const shifted = writer.node('Add', [clipped(-MAX_DISTANCE, MAX_DISTANCE), writer.scalar(MAX_DISTANCE)]);
      return forEachSentence(writer.node('Cast', [shifted], { to: ELEMENT_TYPES.int32 }), keys);
    });
    return batch;
  }

  private hiding(onesWhereHidden: string): string {
    return this.writer.node('Mul', [onesWhereHidden, this.writer.scalar(HIDDEN)]);
  }

  private tokens({ sentences, length }: Batch): string {
    return this.writer.node('Mul', [sentences, length]);
  }

  private range(end: string, start = this.writer.integers([0])): string {
    const { writer } = this;
    return writer.node(
      'Range',
      [start, end, writer.integers([1])].map((size) => writer.node('Squeeze', [size])),
    );
  }
}
