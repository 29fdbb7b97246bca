import { fixedDim, type Attributes, type DataType, type Dim, type Op, type Tensor, type Value } from './tensor';

function node<O extends Op>(
  op: O,
  inputs: readonly Tensor[],
  shape: readonly Dim[],
  attributes = {} as Attributes[O],
  type: DataType = 'float32',
): Tensor {
  return { op, inputs, shape, attributes, type } as Tensor;
}

/** A value given at each run. */
export function input(name: string, shape: readonly Dim[], type: DataType = 'float32'): Tensor {
  return node('input', [], shape, { name }, type);
}

/** A weight that the engine reads from the model's file. */
export function frozen(name: string, shape: readonly number[]): Tensor {
  return node('frozen', [], shape, { name });
}

export function literal(value: Value): Tensor {
  return node('literal', [], value.shape, { value }, value.data instanceof Int32Array ? 'int32' : 'float32');
}

function broadcastShape(a: readonly Dim[], b: readonly Dim[]): Dim[] {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const [left, right] = [a.at(axis - rank) ?? 1, b.at(axis - rank) ?? 1];
    if (left !== right && left !== 1 && right !== 1) throw new Error(`Shapes [${a}] and [${b}] do not broadcast.`);
    return left === 1 ? right : left;
  });
}

function binary(op: 'add' | 'sub' | 'mul'): (a: Tensor | number, b: Tensor | number) => Tensor {
  return (...operands) => {
    const [a, b] = operands.map((x) => (typeof x === 'number' ? literal({ shape: [], data: Float32Array.of(x) }) : x));
    return node(op, [a, b], broadcastShape(a.shape, b.shape));
  };
}

function unary(op: Op): (x: Tensor) => Tensor {
  return (x) => node(op, [x], x.shape);
}

export const add = binary('add');
export const sub = binary('sub');
export const mul = binary('mul');
export const exp = unary('exp');
export const erf = unary('erf');
export const tanh = unary('tanh');
export const sigmoid = unary('sigmoid');
export const rsqrt = unary('rsqrt');
export const relu = unary('relu');
export const sign = unary('sign');
/** Over the last axis, as is `logSoftmax`. */
export const softmax = unary('softmax');
export const logSoftmax = unary('logSoftmax');

/** `approximate` is the tanh form. */
export function gelu(x: Tensor, approximate: boolean): Tensor {
  return node('gelu', [x], x.shape, { approximate });
}

/** Over the last two axes. Any axes before them must be the same on both sides. */
export function matmul(a: Tensor, b: Tensor, transposeA = false, transposeB = false): Tensor {
  const [rows, innerA] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [innerB, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  const batch = a.shape.slice(0, -2);
  if (innerA !== innerB || String(batch) !== String(b.shape.slice(0, -2))) {
    throw new Error(`Shapes [${a.shape}] and [${b.shape}] cannot be multiplied.`);
  }
  return node('matmul', [a, b], [...batch, rows, columns], { transposeA, transposeB });
}

/** The summed axes stay, with size 1. */
export function sum(x: Tensor, axes: number[] = x.shape.map((_, axis) => axis)): Tensor {
  const summed = axes.map((axis) => (axis + x.shape.length) % x.shape.length);
  return node('sum', [x], x.shape.map((dim, axis) => (summed.includes(axis) ? 1 : dim)), { axes: summed });
}

/** Over the last axis. */
export function mean(x: Tensor): Tensor {
  return mul(sum(x, [-1]), 1 / fixedDim(x, -1));
}

/** Repeats `x` to the shape of `like`, whose values are not used. */
export function broadcast(x: Tensor, like: Tensor): Tensor {
  return node('broadcast', [x, like], like.shape);
}

export function reshape(x: Tensor, shape: readonly Dim[]): Tensor {
  if (String(shape) === String(x.shape)) return x;
  if (shape.filter((dim) => typeof dim === 'string').length > 1) {
    throw new Error(`Cannot reshape to [${shape}]: at most one size may be unknown.`);
  }
  return node('reshape', [x], shape, {}, x.type);
}

export function transpose(x: Tensor, order: number[]): Tensor {
  return node('transpose', [x], order.map((axis) => x.shape[axis]), { order });
}

/** `size` names the joined axis. */
export function concat(a: Tensor, b: Tensor, axis: number, size: Dim): Tensor {
  return node('concat', [a, b], a.shape.with(axis, size), { axis });
}

/** The start or the end of `x` along `axis`, as long as `like` is there. */
export function slice(x: Tensor, like: Tensor, axis: number, fromEnd: boolean): Tensor {
  return node('slice', [x, like], like.shape, { axis, fromEnd });
}

/** `table[indices]`, along the first axis. */
export function gather(table: Tensor, indices: Tensor): Tensor {
  return node('gather', [table, indices], [...indices.shape, ...table.shape.slice(1)], {}, table.type);
}

/** Zeros of a fixed shape, with each of `rows` added at its index. */
export function scatterAdd(rows: Tensor, indices: Tensor, shape: readonly Dim[]): Tensor {
  return node('scatterAdd', [rows, indices], shape);
}

/** `x[row, columns[row, i]]`. */
export function pick(x: Tensor, columns: Tensor): Tensor {
  return node('pick', [x, columns], columns.shape);
}

/** `x` with `amounts[row, i]` added at `[row, columns[row, i]]`. */
export function addAt(x: Tensor, columns: Tensor, amounts: Tensor): Tensor {
  return node('addAt', [x, columns, amounts], x.shape);
}

/** The columns of each row's largest values, in descending order of value. */
export function largest(x: Tensor, count: number): Tensor {
  return node('largest', [x], [x.shape[0], count], { count }, 'int32');
}

/** `-logSoftmax(logits)[row, targets[row]]`, as [rows, 1]. */
export function crossEntropy(logits: Tensor, targets: Tensor): Tensor {
  return node('crossEntropy', [logits, targets], targets.shape);
}

/** Over the last axis: layer normalization with a bias, and RMS normalization without one. */
export function norm(x: Tensor, epsilon: number, gain: Tensor, bias?: Tensor): Tensor {
  return node('norm', bias ? [x, gain, bias] : [x, gain], x.shape, { epsilon, centered: bias !== undefined });
}

/**
 * Tokens travel as rows with no padding, [tokens, heads * depth]. Only attention needs them padded and split by head,
 * as cells, [sentences, heads, length, depth]. A grid maps between the two, counting in vectors of `depth` numbers.
 */
export interface Grid {
  /** [sentences, heads, length]: the vector of the rows that each cell takes. */
  cellSources: Tensor;
  /** [tokens, heads]: the cell that each vector of the rows goes to. */
  rowCells: Tensor;
  /** [sentences, 1, length, 1]: 1 for a token and 0 for padding. */
  filled: Tensor;
}

/** Rows to cells, with zeros as padding. */
export function spread(rows: Tensor, { cellSources, rowCells, filled }: Grid): Tensor {
  const depth = fixedDim(rows, 1) / fixedDim(rowCells, 1);
  return node('spread', [rows, cellSources, rowCells, filled], [...cellSources.shape, depth]);
}

/** Cells to rows. */
export function collect(cells: Tensor, { cellSources, rowCells, filled }: Grid): Tensor {
  const width = fixedDim(cells, 1) * fixedDim(cells, 3);
  return node('collect', [cells, cellSources, rowCells, filled], [rowCells.shape[0], width]);
}
