import { add, matmul, mean, mul, relu, rsqrt } from '../graph/ops';
import { fixedDim, type Tensor } from '../graph/tensor';
import type { Parameters } from './parameters';

/** The block that an adapter follows. */
export type AdapterPlace = 'attention' | 'feedForward';

/**
 * The bottleneck `z + up(relu(down(z)))`. Only `up` starts at zero, so it starts as a no-op yet has a gradient.
 *
 * `normalize` divides the input by its root mean square, for a stream that no norm has scaled, like T5's.
 */
export function adapt(
  parameters: Parameters,
  layer: string,
  place: AdapterPlace,
  z: Tensor,
  normalize = false,
): Tensor {
  const { adapter } = parameters;
  if (adapter?.trains !== 'adapter' || (place === 'attention' && adapter.perLayer === 1)) return z;
  const name = `adapter.${layer}.${place}`;
  const width = fixedDim(z, 1);
  const project = (part: string, x: Tensor, outputs: number, range: number): Tensor =>
    add(
      matmul(x, parameters.added(`${name}.${part}.weight`, [fixedDim(x, 1), outputs], range)),
      parameters.added(`${name}.${part}.bias`, [outputs], 0),
    );
  const x = normalize ? mul(z, rsqrt(add(mean(mul(z, z)), 1e-6))) : z;
  return add(z, project('up', relu(project('down', x, adapter.width, 1 / Math.sqrt(width))), width, 0));
}
