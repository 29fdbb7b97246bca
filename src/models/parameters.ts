import { frozen, input } from '../graph/ops';
import { sizeOf, type Tensor } from '../graph/tensor';
import type { Random } from '../pairs/random';
import type { AdapterShape } from '../protocol/adapters';
import { LapaError } from '../protocol/errors';
import type { SafetensorsFile, Weights } from '../weights/safetensors';

export interface Trainable {
  tensor: Tensor;
  shape: number[];
  initial(random: Random): Float32Array;
}

/** Checkpoints store a tied embedding under any one of its names. */
const ALIASES: Partial<Record<string, string[]>> = {
  'shared.weight': ['encoder.embed_tokens.weight', 'decoder.embed_tokens.weight'],
};

/**
 * Hands a model its weights as graph nodes. Frozen ones are read by the engine. Trainable ones are inputs, so switching
 * adapters reloads nothing. With no adapter shape, all are frozen.
 */
export class Parameters {
  readonly trainable = new Map<string, Trainable>();

  constructor(
    private readonly file: SafetensorsFile,
    readonly adapter?: AdapterShape,
  ) {}

  has(name: string): boolean {
    return this.storedName(name) !== undefined;
  }

  weight(name: string, shape: number[]): Tensor {
    return this.pretrained(name, shape, this.adapter?.trains === 'backbone');
  }

  /** A gain or bias of a layer norm, which is trained along with any adapter. */
  normWeight(name: string, width: number): Tensor {
    return this.pretrained(name, [width], this.adapter !== undefined);
  }

  /** A weight that the checkpoint lacks. It starts uniform within ±`range`. */
  added(name: string, shape: number[], range: number): Tensor {
    return this.train(name, shape, (random) =>
      new Float32Array(sizeOf(shape)).map(() => range * (2 * random.next() - 1)),
    );
  }

  /** Call once the graph is built. */
  requireFit(weights: Weights, adapterName: string): void {
    const misfit = [...this.trainable].find(([name, { shape }]) => String(weights.get(name)?.shape) !== String(shape));
    if (misfit)
      throw new LapaError('adapter', `The adapter ${adapterName} does not fit its backbone: see ${misfit[0]}.`);
  }

  private pretrained(name: string, shape: number[], trained: boolean): Tensor {
    const stored = this.storedName(name);
    if (!stored) throw new LapaError('bad-file', `${this.file.path} lacks the weight ${name}.`);
    const found = this.file.entries.get(stored)!.shape;
    if (String(found) !== String(shape)) {
      throw new LapaError('bad-file', `${stored} in ${this.file.path} is [${found}], but its config says [${shape}].`);
    }
    return trained ? this.train(name, shape, () => this.file.read(stored).data) : frozen(stored, shape);
  }

  private train(name: string, shape: number[], initial: Trainable['initial']): Tensor {
    if (!this.trainable.has(name)) this.trainable.set(name, { tensor: input(name, shape), shape, initial });
    return this.trainable.get(name)!.tensor;
  }

  private storedName(name: string): string | undefined {
    return [name, ...(ALIASES[name] ?? [])]
      .flatMap((alias) => [alias, `model.${alias}`])
      .find((candidate) => this.file.entries.has(candidate));
  }
}
