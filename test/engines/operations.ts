// Each operation on small inputs, with the result worked out apart from any engine.
import * as ops from '../../src/graph/ops';
import type { Tensor, Value } from '../../src/graph/tensor';

const floats = (shape: number[], ...data: number[]): Value => ({ shape, data: Float32Array.from(data) });
const integers = (shape: number[], ...data: number[]): Value => ({ shape, data: Int32Array.from(data) });

const ROWS = [[1, -2, 3], [0.5, 0, -1]];
const GAIN = [1, 2, 3];
const ERF = { 1: 0.8427008, 2: 0.9953223, 3: 0.9999779, 0.5: 0.5204999, 0: 0 };
const NORMAL_CDF = { 1: 0.8413447, 2: 0.9772499, 3: 0.9986501, 0.5: 0.6914625, 0: 0.5 };

export const FEEDS = {
  x: floats([2, 3], ...ROWS.flat()),
  gain: floats([3], ...GAIN),
  stack: floats([2, 1, 2], 1, 2, 3, 4),
  long: floats([5, 3], ...Array(15).keys()),
  rowIndices: integers([3], 1, 0, 1),
  columns: integers([2, 2], 2, 0, 1, 1),
  targets: integers([2, 1], 2, 0),
  amounts: floats([2, 2], 10, 20, 30, 40),
  // Three tokens with two heads of depth one: a sentence of two tokens, and one of a token and padding.
  tokens: floats([3, 2], 1, 2, 3, 4, 5, 6),
  cells: floats([2, 2, 2, 1], 1, 3, 2, 4, 5, 9, 6, 9),
  cellSources: integers([2, 2, 2], 0, 2, 1, 3, 4, 0, 5, 0),
  rowCells: integers([3, 2], 0, 2, 1, 3, 4, 6),
  filled: floats([2, 1, 2, 1], 1, 1, 1, 0),
};
export const FROZEN = new Map([['w', floats([2, 3], 1, 0, 2, 0, 1, 1)]]);

const x = ops.input('x', ['rows', 3]);
const gain = ops.input('gain', [3]);
const stack = ops.input('stack', ['rows', 1, 2]);
const long = ops.input('long', ['long', 3]);
const rowIndices = ops.input('rowIndices', ['picked'], 'int32');
const columns = ops.input('columns', ['rows', 2], 'int32');
const w = ops.frozen('w', [2, 3]);
const grid = {
  cellSources: ops.input('cellSources', ['sentences', 2, 'length'], 'int32'),
  rowCells: ops.input('rowCells', ['tokens', 2], 'int32'),
  filled: ops.input('filled', ['sentences', 1, 'length', 1]),
};

const each = (f: (value: number, column: number, row: number[]) => number) =>
  floats([2, 3], ...ROWS.flatMap((row) => row.map((value, column) => f(value, column, row))));
const average = (row: number[]) => row.reduce((a, b) => a + b) / row.length;
const logTotal = (row: number[]) => Math.log(row.length * average(row.map(Math.exp)));
const rootMeanSquare = (row: number[]) => Math.sqrt(average(row.map((value) => value ** 2)) + 0.1);
const centered = (row: number[]) => row.map((value) => value - average(row));

export const CASES: Record<string, [result: Tensor, expected: Value]> = {
  'add, broadcast': [ops.add(x, gain), each((value, column) => value + GAIN[column])],
  'sub from a number': [ops.sub(1, x), each((value) => 1 - value)],
  'mul by a literal': [ops.mul(x, ops.literal(floats([3], ...GAIN))), each((value, column) => value * GAIN[column])],
  exp: [ops.exp(x), each(Math.exp)],
  erf: [ops.erf(x), each((value) => Math.sign(value) * ERF[Math.abs(value)])],
  tanh: [ops.tanh(x), each(Math.tanh)],
  'tanh, saturated': [ops.tanh(ops.mul(x, 200)), each(Math.sign)],
  sigmoid: [ops.sigmoid(x), each((value) => 1 / (1 + Math.exp(-value)))],
  'sigmoid, saturated': [ops.sigmoid(ops.mul(x, 400)), each((value) => (1 + Math.sign(value)) / 2)],
  rsqrt: [ops.rsqrt(ops.add(x, 3)), each((value) => (value + 3) ** -0.5)],
  relu: [ops.relu(x), each((value) => Math.max(0, value))],
  sign: [ops.sign(x), each(Math.sign)],
  gelu: [ops.gelu(x, false), each((value) => value * (value < 0 ? 1 - NORMAL_CDF[-value] : NORMAL_CDF[value]))],
  'gelu, approximate': [
    ops.gelu(x, true),
    each((value) => (value / 2) * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (value + 0.044715 * value ** 3)))),
  ],
  'gelu, approximate, on outliers': [ops.gelu(ops.mul(x, 100), true), each((value) => Math.max(0, 100 * value))],
  'matmul by a frozen weight': [ops.matmul(x, w, false, true), floats([2, 2], 7, 1, -1.5, -1)],
  'matmul, plain': [ops.matmul(ops.matmul(x, w, false, true), w), floats([2, 3], 7, 1, 15, -1.5, -1, -4)],
  'matmul, left transposed': [ops.matmul(x, x, true), floats([3, 3], 1.25, -2, 2.5, -2, 4, -6, 2.5, -6, 10)],
  'matmul, batched, left transposed': [ops.matmul(stack, stack, true), floats([2, 2, 2], 1, 2, 2, 4, 9, 12, 12, 16)],
  'matmul, batched, right transposed': [ops.matmul(stack, stack, false, true), floats([2, 1, 1], 5, 25)],
  'sum of rows': [ops.sum(x, [0]), floats([1, 3], 1.5, -2, 2)],
  'sum of all': [ops.sum(x), floats([1, 1], 1.5)],
  broadcast: [ops.broadcast(gain, x), each((_, column) => GAIN[column])],
  reshape: [ops.reshape(x, ['all', 1]), floats([6, 1], ...ROWS.flat())],
  transpose: [ops.transpose(stack, [2, 0, 1]), floats([2, 2, 1], 1, 3, 2, 4)],
  concat: [ops.concat(x, w, 0, 'joined'), floats([4, 3], ...ROWS.flat(), 1, 0, 2, 0, 1, 1)],
  'slice from the start': [ops.slice(long, x, 0, false), floats([2, 3], 0, 1, 2, 3, 4, 5)],
  'slice from the end': [ops.slice(long, x, 0, true), floats([2, 3], 9, 10, 11, 12, 13, 14)],
  gather: [ops.gather(x, rowIndices), floats([3, 3], ...ROWS[1], ...ROWS[0], ...ROWS[1])],
  'gather of integers': [ops.gather(ops.literal(integers([3], 7, 8, 9)), columns), integers([2, 2], 9, 7, 8, 8)],
  'scatterAdd, with a repeated index': [
    ops.scatterAdd(ops.gather(x, rowIndices), rowIndices, [3, 3]),
    floats([3, 3], 1, -2, 3, 1, 0, -2, 0, 0, 0),
  ],
  pick: [ops.pick(x, columns), floats([2, 2], 3, 1, 0, 0)],
  'addAt, with a repeated column': [
    ops.addAt(x, columns, ops.input('amounts', ['rows', 2])),
    floats([2, 3], 21, -2, 13, 0.5, 70, -1),
  ],
  largest: [ops.largest(x, 2), integers([2, 2], 2, 0, 0, 1)],
  spread: [ops.spread(ops.input('tokens', ['tokens', 2]), grid), floats([2, 2, 2, 1], 1, 3, 2, 4, 5, 0, 6, 0)],
  collect: [ops.collect(ops.input('cells', ['sentences', 2, 'length', 1]), grid), FEEDS.tokens],
  softmax: [ops.softmax(x), each((value, _, row) => Math.exp(value - logTotal(row)))],
  logSoftmax: [ops.logSoftmax(x), each((value, _, row) => value - logTotal(row))],
  'logSoftmax, far below the largest': [
    ops.logSoftmax(ops.mul(x, 100)),
    each((value, _, row) => 100 * (value - Math.max(...row))),
  ],
  crossEntropy: [
    ops.crossEntropy(x, ops.input('targets', ['rows', 1], 'int32')),
    floats([2, 1], logTotal(ROWS[0]) - 3, logTotal(ROWS[1]) - 0.5),
  ],
  'RMS norm': [ops.norm(x, 0.1, gain), each((value, column, row) => (GAIN[column] * value) / rootMeanSquare(row))],
  'layer norm': [
    ops.norm(x, 0.1, gain, gain),
    each((_, column, row) => GAIN[column] * (centered(row)[column] / rootMeanSquare(centered(row)) + 1)),
  ],
};
