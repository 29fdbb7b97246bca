/** A size, or the name of a size that is known only when the graph runs. */
export type Dim = number | string;
export type DataType = 'float32' | 'int32';

/** What a tensor holds when the graph runs. */
export interface Value {
  shape: number[];
  data: Float32Array | Int32Array;
}

type None = Record<string, never>;

/** Every operation, with its attributes. `ops.ts` says what each computes. */
export interface Attributes {
  input: { name: string };
  frozen: { name: string };
  literal: { value: Value };
  add: None;
  sub: None;
  mul: None;
  exp: None;
  erf: None;
  tanh: None;
  sigmoid: None;
  rsqrt: None;
  relu: None;
  sign: None;
  gelu: { approximate: boolean };
  matmul: { transposeA: boolean; transposeB: boolean };
  sum: { axes: number[] };
  broadcast: None;
  reshape: None;
  transpose: { order: number[] };
  concat: { axis: number };
  slice: { axis: number; fromEnd: boolean };
  gather: None;
  scatterAdd: None;
  pick: None;
  addAt: None;
  largest: { count: number };
  spread: None;
  collect: None;
  softmax: None;
  logSoftmax: None;
  crossEntropy: None;
  norm: { epsilon: number; centered: boolean };
}

export type Op = keyof Attributes;

export interface Node<O extends Op> {
  readonly op: O;
  readonly inputs: readonly Tensor[];
  readonly attributes: Attributes[O];
  readonly shape: readonly Dim[];
  readonly type: DataType;
}

/** A symbolic tensor: the operation that makes it. */
export type Tensor = { [O in Op]: Node<O> }[Op];

/** One function for each operation, so that a missing one fails to compile. */
export type OpTable<Arguments extends unknown[], Result> = {
  [O in Op]: (node: Node<O>, ...rest: Arguments) => Result;
};

export function dispatch<Arguments extends unknown[], Result>(
  table: OpTable<Arguments, Result>,
  node: Tensor,
  ...rest: Arguments
): Result {
  return (table[node.op] as (node: Tensor, ...rest: Arguments) => Result)(node, ...rest);
}

/** All that `outputs` depend on, each after its inputs. Iterative, since second-order graphs are very deep. */
export function inOrder(outputs: readonly Tensor[]): Tensor[] {
  const order: Tensor[] = [];
  const seen = new Set<Tensor>();
  const path = [{ inputs: outputs, next: 0, node: undefined as Tensor | undefined }];
  while (path.length > 0) {
    const top = path[path.length - 1];
    if (top.next === top.inputs.length) {
      path.pop();
      if (top.node) order.push(top.node);
      continue;
    }
    const node = top.inputs[top.next++];
    if (seen.has(node)) continue;
    seen.add(node);
    path.push({ inputs: node.inputs, next: 0, node });
  }
  return order;
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, dim) => size * dim, 1);
}

export function fixedDim(tensor: Pick<Tensor, 'shape'>, axis: number): number {
  const dim = tensor.shape.at(axis);
  if (typeof dim !== 'number') throw new Error(`Axis ${axis} of [${tensor.shape}] has no fixed size.`);
  return dim;
}
