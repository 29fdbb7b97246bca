import type { Value } from '../../graph/tensor';
import type { Binding, Handle } from './binding';

/** A number stands for a float32 scalar, and a list for an int32 vector. */
export type Operand = Handle | number | number[];

/** A string names a data type. */
export type OpAttributes = Record<string, number | boolean | 'float32' | 'int32'>;

/** Runs TensorFlow's operations, and owns their results until it closes. */
export class Scope {
  private readonly owned = new Set<Handle>();

  constructor(private readonly binding: Binding) {}

  upload({ shape, data }: Value): Handle {
    const { binding } = this;
    const id = binding.createTensor(shape, data instanceof Int32Array ? binding.TF_INT32 : binding.TF_FLOAT, data);
    const handle = { id, shape };
    this.owned.add(handle);
    return handle;
  }

  download({ id, shape }: Handle): Value {
    return { shape, data: this.binding.tensorDataSync(id) };
  }

  integer(value: number): Handle {
    return this.upload({ shape: [], data: Int32Array.of(value) });
  }

  op(name: string, operands: Operand[], attributes: OpAttributes = {}): Handle {
    return this.opWithOutputs(name, operands, 1, attributes)[0];
  }

  /** TensorFlow infers the type attributes from the operands, unless an operation takes a list of them. */
  opWithOutputs(op: string, operands: Operand[], count: number, attributes: OpAttributes = {}): Handle[] {
    const { binding } = this;
    const described = Object.entries(attributes).map(([name, value]) => typeof value === 'string'
      ? { name, type: binding.TF_ATTR_TYPE, value: value === 'int32' ? binding.TF_INT32 : binding.TF_FLOAT }
      : { name, type: typeof value === 'number' ? binding.TF_ATTR_INT : binding.TF_ATTR_BOOL, value });
    const results = binding.executeOp(op, described, operands.map((operand) => this.handleOf(operand).id), count);
    for (const result of results) this.owned.add(result);
    return results;
  }

  /** Frees all that the scope owns but `kept`. */
  free(kept?: Handle): void {
    for (const handle of this.owned) {
      if (handle === kept) continue;
      this.binding.deleteTensor(handle.id);
      this.owned.delete(handle);
    }
  }

  private handleOf(operand: Operand): Handle {
    if (typeof operand === 'number') return this.upload({ shape: [], data: Float32Array.of(operand) });
    return Array.isArray(operand) ? this.upload({ shape: [operand.length], data: Int32Array.from(operand) }) : operand;
  }
}
