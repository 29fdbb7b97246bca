import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sizeOf, type Node } from '../../graph/tensor';
import { diskError, writeAtomically } from '../../disk/files';
import type { FrozenWeights } from '../engine';
import { quantizeColumns } from '../quantize';
import type { ExternalData, OnnxWriter } from './writer';

/** Changes when the prepared bytes do. */
const PREPARED_VERSION = 1;

/**
 * Gives a session its frozen weights as external data, which ONNX Runtime maps in place of reading. A session has one
 * data folder: the model's own where its file serves as it is, and otherwise a cache with one file for each tensor.
 */
export class ExternalWeights {
  readonly folder: string;
  private readonly modelFile: string | undefined;
  private readonly missing = new Map<string, () => ArrayBufferView[]>();

  constructor(
    private readonly weights: FrozenWeights,
    private readonly writer: OnnxWriter,
    quantized: boolean,
  ) {
    const halfPrecision = [...weights.file.entries.values()].some(({ dtype }) => dtype.endsWith('F16'));
    // ONNX Runtime refuses a link that leaves the data folder, and the hub's cache is made of such links.
    this.modelFile = quantized || halfPrecision ? undefined : realpathSync(weights.file.path);
    this.folder = this.modelFile ? dirname(this.modelFile) : join(weights.preparedFolder, `v${PREPARED_VERSION}`);
  }

  float({ attributes: { name }, shape }: Node<'frozen'>): string {
    const { file } = this.weights;
    const length = 4 * sizeOf(shape as number[]);
    const place: ExternalData = this.modelFile
      ? { location: basename(this.modelFile), offset: file.entries.get(name)!.offset, length }
      : { location: this.prepared(`${name}.f32`, () => [file.read(name).data]), offset: 0, length };
    return this.writer.once(`float ${name}`, () => this.writer.constant('float32', shape as number[], place));
  }

  /** The right side of a product: its int8 values and a scale for each column. */
  int8({ attributes: { name }, shape }: Node<'frozen'>, transposed: boolean): [values: string, scales: string] {
    const [inner, columns] = (transposed ? shape.toReversed() : shape) as number[];
    const location = this.prepared(`${name}.${transposed ? 'transposed.' : ''}i8`, () => {
      const { values, scales } = quantizeColumns(this.weights.file.read(name), transposed);
      return [scales, values];
    });
    return [
      this.writer.constant('int8', [inner, columns], { location, offset: 4 * columns, length: inner * columns }),
      this.writer.constant('float32', [columns], { location, offset: 0, length: 4 * columns }),
    ];
  }

  /** Writes the files that no earlier session left. */
  async prepare(): Promise<void> {
    if (this.missing.size === 0) return;
    try {
      mkdirSync(this.folder, { recursive: true });
    } catch (error) {
      throw diskError(error, 'write', this.folder);
    }
    for (const [location, make] of this.missing) {
      const chunks = make().map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
      await writeAtomically(join(this.folder, location), chunks);
    }
  }

  private prepared(location: string, make: () => ArrayBufferView[]): string {
    if (!existsSync(join(this.folder, location))) this.missing.set(location, make);
    return location;
  }
}
