import { add, collect, concat, gelu, matmul, relu, softmax, spread, type Grid } from '../graph/ops';
import { fixedDim, type Tensor } from '../graph/tensor';
import type { Side } from './packing';
import type { Parameters } from './parameters';

export interface KeyValues {
  keys: Tensor;
  values: Tensor;
}

/** By the names that model configs use. */
export const ACTIVATIONS = {
  relu,
  gelu: (x: Tensor): Tensor => gelu(x, false),
  gelu_new: (x: Tensor): Tensor => gelu(x, true),
};

/** [tokens, inputs] to [tokens, outputs]. */
export function linear(parameters: Parameters, name: string, x: Tensor, outputs: number): Tensor {
  const product = matmul(x, parameters.weight(`${name}.weight`, [outputs, fixedDim(x, 1)]), false, true);
  return parameters.has(`${name}.bias`) ? add(product, parameters.weight(`${name}.bias`, [outputs])) : product;
}

export function spreadBoth({ keys, values }: KeyValues, grid: Grid): KeyValues {
  return { keys: spread(keys, grid), values: spread(values, grid) };
}

/** What a side's tokens attend to, as cells: the tokens decoded before, if any, then their own rows. */
export function visibleCells(rows: KeyValues, side: Side, cache?: KeyValues): KeyValues {
  const { keys, values } = spreadBoth(rows, side.grid);
  if (!cache) return { keys, values };
  return { keys: concat(cache.keys, keys, 2, side.keys), values: concat(cache.values, values, 2, side.keys) };
}

/** Rows of queries against cells of keys and values. `bias` is added to the scores. */
export function attend(queries: Tensor, grid: Grid, { keys, values }: KeyValues, bias: Tensor): Tensor {
  const scores = add(matmul(spread(queries, grid), keys, false, true), bias);
  return collect(matmul(softmax(scores), values), grid);
}
