import { fixedDim, type Dim, type Node, type OpTable, type Tensor, type Value } from '../../graph/tensor';
import type { Handle } from './binding';
import type { Scope } from './scope';

/** What a graph's leaves hold in one run. */
export interface Leaves {
  input(name: string): Value;
  frozen(weight: Node<'frozen'>): Handle;
}

function direct(op: string): (node: Tensor, inputs: Handle[], tf: Scope) => Handle {
  return (_, inputs, tf) => tf.op(op, inputs);
}

function reshaped(tf: Scope, x: Handle, shape: readonly Dim[]): Handle {
  return tf.op('Reshape', [x, shape.map((dim) => (typeof dim === 'number' ? dim : -1))]);
}

function gathered(tf: Scope, table: Handle, indices: Handle): Handle {
  return tf.op('GatherV2', [table, indices, tf.integer(0)]);
}

function picked(tf: Scope, x: Handle, columns: Handle): Handle {
  return tf.op('GatherV2', [x, columns, tf.integer(1)], { batch_dims: 1 });
}

/** Each operation in terms of TensorFlow's own (`tf.raw_ops`). */
export const kernels: OpTable<[inputs: Handle[], tf: Scope, leaves: Leaves], Handle> = {
  input: ({ attributes }, _, tf, leaves) => tf.upload(leaves.input(attributes.name)),
  frozen: (weight, _, _tf, leaves) => leaves.frozen(weight),
  literal: ({ attributes }, _, tf) => tf.upload(attributes.value),
  add: direct('AddV2'),
  sub: direct('Sub'),
  mul: direct('Mul'),
  exp: direct('Exp'),
  erf: direct('Erf'),
  tanh: direct('Tanh'),
  sigmoid: direct('Sigmoid'),
  rsqrt: direct('Rsqrt'),
  relu: direct('Relu'),
  sign: direct('Sign'),
  softmax: direct('Softmax'),
  logSoftmax: direct('LogSoftmax'),
  gelu: ({ attributes }, [x], tf) => {
    const cubic = (): Handle => tf.op('Mul', [x, tf.op('AddV2', [tf.op('Mul', [tf.op('Square', [x]), 0.044715]), 1])]);
    const step = attributes.approximate
      ? tf.op('Tanh', [tf.op('Mul', [cubic(), Math.sqrt(2 / Math.PI)])])
      : tf.op('Erf', [tf.op('Mul', [x, Math.SQRT1_2])]);
    return tf.op('Mul', [tf.op('Mul', [x, 0.5]), tf.op('AddV2', [step, 1])]);
  },
  matmul: ({ attributes: { transposeA, transposeB }, shape }, inputs, tf) => shape.length === 2
    ? tf.op('MatMul', inputs, { transpose_a: transposeA, transpose_b: transposeB })
    : tf.op('BatchMatMulV2', inputs, { adj_x: transposeA, adj_y: transposeB }),
  sum: ({ attributes }, [x], tf) => tf.op('Sum', [x, attributes.axes], { keep_dims: true }),
  broadcast: (_, [x, like], tf) => tf.op('BroadcastTo', [x, like.shape]),
  reshape: ({ shape }, [x], tf) => reshaped(tf, x, shape),
  transpose: ({ attributes }, [x], tf) => tf.op('Transpose', [x, attributes.order]),
  concat: ({ attributes }, [a, b], tf) =>
    tf.op('ConcatV2', [a, b, tf.integer(attributes.axis)], { N: 2, T: 'float32', Tidx: 'int32' }),
  slice: ({ attributes: { fromEnd } }, [x, like], tf) =>
    tf.op('Slice', [x, x.shape.map((size, axis) => (fromEnd ? size - like.shape[axis] : 0)), like.shape]),
  gather: (_, [table, indices], tf) => gathered(tf, table, indices),
  scatterAdd: (table, [rows, indices], tf) =>
    tf.op('UnsortedSegmentSum', [rows, indices, tf.integer(fixedDim(table, 0))]),
  pick: (_, [x, columns], tf) => picked(tf, x, columns),
  addAt: (_, [x, columns, amounts], tf) => {
    const [height, width] = x.shape;
    const rowStarts = tf.upload({ shape: [height, 1], data: new Int32Array(height).map((_, row) => row * width) });
    const places = reshaped(tf, tf.op('AddV2', [columns, rowStarts]), ['all', 1]);
    const flat = tf.op('TensorScatterAdd', [reshaped(tf, x, ['all']), places, reshaped(tf, amounts, ['all'])]);
    return reshaped(tf, flat, x.shape);
  },
  largest: ({ attributes }, [x], tf) => tf.opWithOutputs('TopKV2', [x, tf.integer(attributes.count)], 2)[1],
  spread: (cells, [rows, cellSources, , filled], tf) =>
    tf.op('Mul', [gathered(tf, reshaped(tf, rows, ['all', fixedDim(cells, -1)]), cellSources), filled]),
  collect: ({ shape }, [cells, , rowCells], tf) =>
    reshaped(tf, gathered(tf, reshaped(tf, cells, ['all', fixedDim(cells, -1)]), rowCells), shape),
  crossEntropy: (_, [logits, targets], tf) => tf.op('Neg', [picked(tf, tf.op('LogSoftmax', [logits]), targets)]),
  norm: ({ attributes: { centered, epsilon } }, [x, gain, bias], tf) => {
    const mean = (t: Handle): Handle => tf.op('Mean', [t, [-1]], { keep_dims: true });
    const offsets = centered ? tf.op('Sub', [x, mean(x)]) : x;
    const scale = tf.op('Rsqrt', [tf.op('AddV2', [mean(tf.op('Square', [offsets])), epsilon])]);
    const scaled = tf.op('Mul', [tf.op('Mul', [offsets, scale]), gain]);
    return centered ? tf.op('AddV2', [scaled, bias]) : scaled;
  },
};
