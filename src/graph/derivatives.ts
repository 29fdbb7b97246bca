import {
  add, addAt, broadcast, collect, concat, erf, exp, gather, matmul, mean, mul, pick, reshape, rsqrt, scatterAdd,
  sigmoid, sign, slice, softmax, spread, sub, sum, transpose, type Grid,
} from './ops';
import type { Node, OpTable, Tensor } from './tensor';

/**
 * From the gradient `g` of an operation's result, the gradients of its inputs, in order. They are graph nodes too, so
 * they can be differentiated again; those that no output needs never run.
 */
export const derivatives: OpTable<[g: Tensor], (Tensor | undefined)[]> = {
  input: () => [],
  frozen: () => [],
  literal: () => [],
  sign: () => [],
  largest: () => [],
  add: ({ inputs: [a, b] }, g) => [sumTo(g, a), sumTo(g, b)],
  sub: ({ inputs: [a, b] }, g) => [sumTo(g, a), mul(sumTo(g, b), -1)],
  mul: ({ inputs: [a, b] }, g) => [sumTo(mul(g, b), a), sumTo(mul(g, a), b)],
  exp: (y, g) => [mul(g, y)],
  erf: ({ inputs: [x] }, g) => [mul(g, mul(exp(mul(mul(x, x), -1)), 2 / Math.sqrt(Math.PI)))],
  tanh: (y, g) => [mul(g, sub(1, mul(y, y)))],
  sigmoid: (y, g) => [mul(g, mul(y, sub(1, y)))],
  rsqrt: (y, g) => [mul(g, mul(mul(y, mul(y, y)), -0.5))],
  relu: (y, g) => [mul(g, sign(y))],
  gelu: (y, g) => [mul(g, y.attributes.approximate ? tanhGeluSlope(y) : geluSlope(y))],
  matmul: ({ inputs: [a, b], attributes: { transposeA, transposeB } }, g) => [
    transposeA ? matmul(b, g, transposeB, true) : matmul(g, b, false, !transposeB),
    transposeB ? matmul(g, a, true, transposeA) : matmul(a, g, !transposeA, false),
  ],
  sum: ({ inputs: [x] }, g) => [broadcast(g, x)],
  broadcast: ({ inputs: [x] }, g) => [sumTo(g, x)],
  reshape: ({ inputs: [x] }, g) => [reshape(g, x.shape)],
  transpose: ({ attributes: { order } }, g) => [transpose(g, order.map((_, axis) => order.indexOf(axis)))],
  concat: ({ inputs: [a, b], attributes: { axis } }, g) => [slice(g, a, axis, false), slice(g, b, axis, true)],
  slice: ({ inputs: [x], attributes: { axis, fromEnd } }, g) => {
    const zeros = mul(x, 0);
    const size = `${x.shape[axis]}+${g.shape[axis]}`;
    const padded = fromEnd ? concat(zeros, g, axis, size) : concat(g, zeros, axis, size);
    return [slice(padded, x, axis, fromEnd)];
  },
  gather: ({ inputs: [table, indices] }, g) => [scatterAdd(g, indices, table.shape)],
  scatterAdd: ({ inputs: [, indices] }, g) => [gather(g, indices)],
  pick: ({ inputs: [x, columns] }, g) => [addAt(mul(x, 0), columns, g)],
  addAt: ({ inputs: [, columns] }, g) => [g, undefined, pick(g, columns)],
  spread: (y, g) => [collect(g, gridOf(y))],
  collect: (y, g) => [spread(g, gridOf(y))],
  softmax: (y, g) => [mul(y, sub(g, sum(mul(g, y), [-1])))],
  logSoftmax: (y, g) => [sub(g, mul(exp(y), sum(g, [-1])))],
  // g * (softmax - one-hot), with no one-hot matrix.
  crossEntropy: ({ inputs: [logits, targets] }, g) => [addAt(mul(softmax(logits), g), targets, mul(g, -1))],
  norm: normGradients,
};

/** Undoes broadcasting. */
function sumTo(g: Tensor, like: Tensor): Tensor {
  const rank = g.shape.length;
  const axes = g.shape.flatMap((dim, axis) => (dim !== (like.shape.at(axis - rank) ?? 1) ? [axis] : []));
  return reshape(axes.length > 0 ? sum(g, axes) : g, like.shape);
}

function gridOf({ inputs: [, cellSources, rowCells, filled] }: Tensor): Grid {
  return { cellSources, rowCells, filled };
}

/** Φ(x) + x φ(x), written in u = x / √2. */
function geluSlope({ inputs: [x] }: Node<'gelu'>): Tensor {
  const u = mul(x, Math.SQRT1_2);
  const bell = exp(sub(Math.log(2 / Math.sqrt(Math.PI)), mul(u, u)));
  return add(mul(add(erf(u), mul(u, bell)), 0.5), 0.5);
}

/** y = x s with s = sigmoid(a x + b x³), so y' = s + y (1 - s) (a + 3 b x²). */
function tanhGeluSlope(y: Node<'gelu'>): Tensor {
  const [x] = y.inputs;
  const a = 2 * Math.sqrt(2 / Math.PI);
  const cubic = mul(mul(x, x), a * 0.044715);
  const s = sigmoid(mul(x, add(cubic, a)));
  return add(s, mul(mul(y, sub(1, s)), add(mul(cubic, 3), a)));
}

/** With n the normalized x, r its inverse deviation and h = g * gain: dx = r (h - n mean(h n)), centered if x was. */
function normGradients({ inputs: [x, gain, bias], attributes }: Node<'norm'>, g: Tensor): Tensor[] {
  const center = (t: Tensor): Tensor => (attributes.centered ? sub(t, mean(t)) : t);
  const centered = center(x);
  const r = rsqrt(add(mean(mul(centered, centered)), attributes.epsilon));
  const n = mul(centered, r);
  const h = mul(g, gain);
  const dx = mul(sub(center(h), mul(n, mean(mul(h, n)))), r);
  return [dx, sumTo(mul(g, n), gain), ...(bias ? [sumTo(g, bias)] : [])];
}
