import { describe, expect, it } from 'vitest';
import { derivatives } from '../../src/graph/derivatives';
import { gradients, hessianVectorProducts } from '../../src/graph/gradients';
import * as ops from '../../src/graph/ops';
import { inOrder, sizeOf } from '../../src/graph/tensor';
import { cpuEngine, noise, relativeError } from '../support/tinyBackbone';

const ints = (shape, ...values) => ops.literal({ shape, data: Int32Array.from(values) });
const columns = ints([3, 1], 2, 0, 3);
// Two sentences of two tokens and one, with two heads.
const grid = {
  cellSources: ints([2, 2, 2], 0, 2, 1, 3, 4, 0, 5, 0),
  rowCells: ints([3, 2], 0, 2, 1, 3, 4, 6),
  filled: ops.literal({ shape: [2, 1, 2, 1], data: Float32Array.of(1, 1, 1, 0) }),
};
const M = [3, 4];

const cases = {
  'add, broadcasting': [[M, [4]], ops.add],
  'sub, broadcasting': [[[3, 1], M], ops.sub],
  'mul, broadcasting': [
    [
      [2, 1, 4],
      [3, 1],
    ],
    ops.mul,
  ],
  exp: [[M], ops.exp],
  erf: [[M], ops.erf],
  tanh: [[M], ops.tanh],
  sigmoid: [[M], ops.sigmoid],
  rsqrt: [[M], (x) => ops.rsqrt(ops.add(x, 2))],
  relu: [[M], ops.relu],
  sign: [[M], (x) => ops.mul(x, ops.sign(x))],
  gelu: [[M], (x) => ops.gelu(ops.mul(x, 2), false)],
  'gelu, tanh form': [[M], (x) => ops.gelu(ops.mul(x, 2), true)],
  matmul: [[M, [4, 2]], ops.matmul],
  'matmul, left transposed': [[M, [3, 2]], (a, b) => ops.matmul(a, b, true, false)],
  'matmul, right transposed': [[M, [2, 4]], (a, b) => ops.matmul(a, b, false, true)],
  'matmul, batched and both transposed': [
    [
      [2, 3, 4],
      [2, 2, 3],
    ],
    (a, b) => ops.matmul(a, b, true, true),
  ],
  sum: [[[2, 3, 4]], (x) => ops.sum(x, [0, -1])],
  broadcast: [[[3, 1], M], (x, like) => ops.add(ops.broadcast(x, like), like)],
  reshape: [[M], (x) => ops.reshape(x, [2, 6])],
  transpose: [[[2, 3, 4]], (x) => ops.transpose(x, [2, 0, 1])],
  concat: [[M, [3, 2]], (a, b) => ops.concat(a, b, 1, 6)],
  'slice, start': [[M, [3, 2]], (x, like) => ops.add(ops.slice(x, like, 1, false), like)],
  'slice, end': [[M, [2, 4]], (x, like) => ops.add(ops.slice(x, like, 0, true), like)],
  'gather, with a repeat': [[M], (x) => ops.gather(x, ints([2, 2], 2, 0, 2, 2))],
  'scatterAdd, with a repeat': [[M], (x) => ops.scatterAdd(x, ints([3], 1, 4, 1), [5, 4])],
  pick: [[M], (x) => ops.pick(x, columns)],
  largest: [[M], (x) => ops.pick(x, ops.largest(x, 2))],
  addAt: [[M, [3, 1]], (x, amounts) => ops.addAt(x, columns, amounts)],
  spread: [[M], (x) => ops.spread(x, grid)],
  collect: [[[2, 2, 2, 2]], (x) => ops.collect(x, grid)],
  softmax: [[M], ops.softmax],
  logSoftmax: [[M], ops.logSoftmax],
  crossEntropy: [[M], (x) => ops.crossEntropy(x, columns)],
  'layer norm': [[M, [4], [4]], (x, gain, bias) => ops.norm(x, 1e-5, gain, bias)],
  'RMS norm': [[M, [4]], (x, gain) => ops.norm(x, 1e-6, gain)],
};

const STEP = 0.004;
const TOLERANCE = 0.005;

function build([shapes, operation]) {
  const variables = shapes.map((shape, index) => ops.input(`x${index}`, shape));
  const y = operation(...variables);
  const weighted = ops.mul(y, ops.literal({ shape: y.shape, data: noise(sizeOf(y.shape), 1, 7) }));
  // The square gives linear operations a second derivative to get right.
  return { variables, loss: ops.sum(ops.add(weighted, ops.mul(weighted, weighted))) };
}

/** Distinct values, none near zero, so that a small step crosses no kink and changes no ranking. */
function spacedValues(size, seed) {
  const order = [...noise(size, 1, seed).entries()].sort((a, b) => a[1] - b[1]);
  return Float32Array.from(order, ([rank]) => (rank % 2 ? 1 : -1) * (0.1 + rank / size));
}

describe.each(Object.entries(cases))('%s', (_name, definition) => {
  it('has first and second derivatives that match finite differences', async () => {
    const [shapes] = definition;
    const { variables, loss } = build(definition);
    const vectors = shapes.map((shape, index) => ops.input(`v${index}`, shape));
    const named = (prefix, items) => Object.fromEntries(items.map((item, index) => [prefix + index, item]));
    const program = await (
      await cpuEngine()
    ).compile({
      loss,
      ...named('g', gradients(loss, variables)),
      ...named('h', hessianVectorProducts(loss, variables, vectors)),
    });
    const point = shapes.map((shape, index) => spacedValues(sizeOf(shape), index));
    const direction = shapes.map((shape, index) => noise(sizeOf(shape), 1, 20 + index));
    const values = (list) => list.map((data, index) => ({ shape: shapes[index], data }));
    const at = (shift) =>
      program.run({
        ...named('x', values(point.map((data, index) => data.map((value, place) => value + shift(index, place))))),
        ...named('v', values(direction)),
      });
    const joined = (results, prefix) => shapes.flatMap((_, index) => [...results[prefix + index].data]);
    const exact = await at(() => 0);

    const slopes = [];
    for (const [index, data] of point.entries()) {
      for (const place of data.keys()) {
        const lossAt = async (step) => (await at((i, p) => (i === index && p === place ? step : 0))).loss.data[0];
        slopes.push(((await lossAt(STEP)) - (await lossAt(-STEP))) / (2 * STEP));
      }
    }
    expect(relativeError(joined(exact, 'g'), slopes)).toBeLessThan(TOLERANCE);

    const ahead = joined(await at((index, place) => STEP * direction[index][place]), 'g');
    const behind = joined(await at((index, place) => -STEP * direction[index][place]), 'g');
    const curvature = ahead.map((value, index) => (value - behind[index]) / (2 * STEP));
    expect(relativeError(joined(exact, 'h'), curvature)).toBeLessThan(TOLERANCE);
  });
});

it('checks every operation', () => {
  const checked = new Set(
    inOrder(Object.values(cases).map((definition) => build(definition).loss)).map(({ op }) => op),
  );
  expect(Object.keys(derivatives).filter((op) => !checked.has(op))).toEqual(['frozen']);
});

it('refuses shapes that do not fit when the graph is built', () => {
  const [a, b] = [ops.input('a', ['tokens', 4]), ops.input('b', ['sentences', 4])];
  expect(() => ops.add(a, b)).toThrow('do not broadcast');
  expect(() => ops.matmul(a, b)).toThrow('cannot be multiplied');
  expect(() => gradients(a, [a])).toThrow('one number');
});
