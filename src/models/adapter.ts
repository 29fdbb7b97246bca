import { add, matmul, mean, mul, relu, rsqrt } from '../graph/ops';
import { fixedDim, type Tensor } from '../graph/tensor';
import type { Parameters } from './parameters';

/** The block that an adapter follows. */
export type AdapterPlace = 'attention' | 'feedForward';

/**
 * The bottleneck `z + up(relu(down(z)))`. Only `up` starts at zero, so that it starts as a no-op and still has a gradient.
 *
 * `unnormalizedGain` is for a stream that no norm has scaled, like T5's: the input is divided by its root mean square,
 * and the output multiplied by the gain to matter beside the stream.
 */
export function adapt(parameters: Parameters, layer: string, place: AdapterPlace, z: Tensor, unnormalizedGain?: number): Tensor {
  const { adapter } = parameters;
  if (adapter?.trains !== 'adapter' || (place === 'attention' && adapter.perLayer === 1)) return z;
  const name = `adapter.${layer}.${place}`;
  const width = fixedDim(z, 1);
  const project = (part: string, x: Tensor, outputs: number, range: number): Tensor => add(
    matmul(x, parameters.added(`${name}.${part}.weight`, [fixedDim(x, 1), outputs], range)),
    parameters.added(`${name}.${part}.bias`, [outputs], 0),
  );
  const inv = rsqrt(add(mean(mul(z, z)), 1e-6));
  const x = unnormalizedGain ? mul(z, inv) : z;
  const hidden = relu(project('down', x, adapter.width, 1 / Math.sqrt(width)));
  if (process.env.RMS) return add(z, project('up', mul(mul(hidden, +process.env.RMS), rsqrt(mul(inv, inv))), width, 0));
  return add(z, project('up', unnormalizedGain ? mul(hidden, unnormalizedGain) : hidden, width, 0));
}
