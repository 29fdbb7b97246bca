import { dispatch, fixedDim, inOrder, type Dim, type Node, type OpTable, type Tensor } from '../../graph/tensor';
import { ELEMENT_TYPES, type OnnxWriter } from './writer';

/** What differs between devices and precisions. */
export interface Target {
  /** The name of a frozen weight's float32 value. */
  frozen(weight: Node<'frozen'>): string;
  /** A faster form of a node, or undefined for the standard one. */
  faster?(node: Tensor, lowering: Lowering): string | undefined;
}

export interface Lowering {
  writer: OnnxWriter;
  target: Target;
  /** The name of a tensor's value. It is written on first use. */
  name(tensor: Tensor): string;
}

/** Writes the nodes that `outputs` need, and returns the names of their values. */
export function lower(outputs: readonly Tensor[], writer: OnnxWriter, target: Target): string[] {
  const names = new Map<Tensor, string>();
  const lowering: Lowering = {
    writer,
    target,
    name(tensor) {
      const name = names.get(tensor) ?? target.faster?.(tensor, lowering) ?? dispatch(standard, tensor, lowering);
      names.set(tensor, name);
      return name;
    },
  };
  // Going in order keeps the recursion shallow. A frozen weight waits, since its user may want it in another form.
  for (const node of inOrder(outputs)) {
    if (node.op === 'frozen') continue;
    const name = lowering.name(node);
    if (node.inputs.length > 0) writer.describe(name, node.type, node.shape);
  }
  return outputs.map(lowering.name);
}

function direct(type: string): (node: Tensor, lowering: Lowering) => string {
  return ({ inputs }, { writer, name }) => writer.node(type, inputs.map(name));
}

function reshaped(writer: OnnxWriter, value: string, shape: readonly Dim[]): string {
  return writer.node('Reshape', [value, writer.integers(shape.map((dim) => (typeof dim === 'number' ? dim : -1)))]);
}

const standard: OpTable<[Lowering], string> = {
  input: ({ attributes, type, shape }, { writer }) => writer.input(attributes.name, type, shape),
  frozen: (weight, { target }) => target.frozen(weight),
  literal: ({ attributes: { value }, type }, { writer }) =>
    type === 'float32' && value.shape.length === 0
      ? writer.scalar(value.data[0])
      : writer.constant(type, value.shape, value.data),
  add: direct('Add'),
  sub: direct('Sub'),
  mul: direct('Mul'),
  exp: direct('Exp'),
  erf: direct('Erf'),
  tanh: direct('Tanh'),
  sigmoid: direct('Sigmoid'),
  relu: direct('Relu'),
  sign: direct('Sign'),
  softmax: direct('Softmax'),
  logSoftmax: direct('LogSoftmax'),
  gather: direct('Gather'),
  rsqrt: ({ inputs: [x] }, { writer, name }) => writer.node('Reciprocal', [writer.node('Sqrt', [name(x)])]),
  gelu: ({ inputs: [x], attributes }, { writer, name }) =>
    writer.node('Gelu', [name(x)], { approximate: attributes.approximate ? 'tanh' : 'none' }),
  matmul: ({ inputs: [a, b], attributes: { transposeA, transposeB }, shape }, { writer, name }) => {
    const rank = shape.length;
    if (rank === 2) return writer.node('Gemm', [name(a), name(b)], { transA: +transposeA, transB: +transposeB });
    const perm = [...Array(rank - 2).keys(), rank - 1, rank - 2];
    const operand = (x: Tensor, flip: boolean): string =>
      (flip ? writer.node('Transpose', [name(x)], { perm }) : name(x));
    return writer.node('MatMul', [operand(a, transposeA), operand(b, transposeB)]);
  },
  sum: ({ inputs: [x], attributes }, { writer, name }) =>
    writer.node('ReduceSum', [name(x), writer.integers(attributes.axes)]),
  broadcast: ({ inputs: [x, like] }, { writer, name }) =>
    writer.node('Expand', [name(x), writer.node('Shape', [name(like)])]),
  reshape: ({ inputs: [x], shape }, { writer, name }) => reshaped(writer, name(x), shape),
  transpose: ({ inputs: [x], attributes }, { writer, name }) =>
    writer.node('Transpose', [name(x)], { perm: attributes.order }),
  concat: ({ inputs, attributes: { axis } }, { writer, name }) => writer.node('Concat', inputs.map(name), { axis }),
  slice: ({ inputs: [x, like], attributes: { axis, fromEnd } }, { writer, name }) => {
    const lengthOf = (t: Tensor): string => writer.node('Shape', [name(t)], { start: axis, end: axis + 1 });
    const length = lengthOf(like);
    const end = fromEnd ? lengthOf(x) : length;
    return writer.node('Slice', [name(x), writer.node('Sub', [end, length]), end, writer.integers([axis])]);
  },
  scatterAdd: ({ inputs: [rows, indices], shape }, { writer, name }) => {
    const zeros = writer.node('Expand', [writer.scalar(0), writer.integers(shape as number[])]);
    const places = writer.node('Cast', [reshaped(writer, name(indices), ['all', 1])], { to: ELEMENT_TYPES.int64 });
    const updates = reshaped(writer, name(rows), ['all', ...shape.slice(1)]);
    return writer.node('ScatterND', [zeros, places, updates], { reduction: 'add' });
  },
  pick: ({ inputs }, { writer, name }) => writer.node('GatherElements', inputs.map(name), { axis: 1 }),
  addAt: ({ inputs }, { writer, name }) =>
    writer.node('ScatterElements', inputs.map(name), { axis: 1, reduction: 'add' }),
  largest: ({ inputs: [x], attributes }, { writer, name }) => {
    const [, columns] = writer.nodeWithOutputs('TopK', [name(x), writer.integers([attributes.count])], 2);
    return writer.node('Cast', [columns], { to: ELEMENT_TYPES.int32 });
  },
  spread: (cells, { writer, name }) => {
    const [rows, cellSources, , filled] = cells.inputs;
    const vectors = reshaped(writer, name(rows), ['all', fixedDim(cells, -1)]);
    return writer.node('Mul', [writer.node('Gather', [vectors, name(cellSources)]), name(filled)]);
  },
  collect: ({ inputs: [cells, , rowCells], shape }, { writer, name }) => {
    const vectors = reshaped(writer, name(cells), ['all', fixedDim(cells, -1)]);
    return reshaped(writer, writer.node('Gather', [vectors, name(rowCells)]), shape);
  },
  crossEntropy: ({ inputs: [logits, targets] }, { writer, name }) => {
    const logProbabilities = writer.node('LogSoftmax', [name(logits)]);
    return writer.node('Neg', [writer.node('GatherElements', [logProbabilities, name(targets)], { axis: 1 })]);
  },
  norm: ({ inputs, attributes: { centered, epsilon } }, { writer, name }) =>
    writer.node(centered ? 'LayerNormalization' : 'SimplifiedLayerNormalization', inputs.map(name), {
      axis: -1,
      epsilon: { float: epsilon },
    }),
};
