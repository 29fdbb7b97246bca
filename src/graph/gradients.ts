import { derivatives } from './derivatives';
import { add, literal, mul, reshape, sum } from './ops';
import { dispatch, inOrder, type Tensor } from './tensor';

/** Reverse-mode gradients of `loss`, which holds one number, as new graph nodes. */
export function gradients(loss: Tensor, variables: readonly Tensor[]): Tensor[] {
  if (loss.shape.some((dim) => dim !== 1)) throw new Error(`A loss is one number, not [${loss.shape}].`);
  const order = inOrder([loss]);
  const affected = new Set(variables);
  for (const node of order) {
    if (node.inputs.some((source) => affected.has(source))) affected.add(node);
  }

  const found = new Map([[loss, literal({ shape: loss.shape as number[], data: Float32Array.of(1) })]]);
  for (const node of order.reverse()) {
    const gradient = found.get(node);
    if (!gradient) continue;
    dispatch(derivatives, node, gradient).forEach((part, index) => {
      const source = node.inputs[index];
      if (!part || !affected.has(source)) return;
      const earlier = found.get(source);
      found.set(source, earlier ? add(earlier, part) : part);
    });
  }
  return variables.map((variable) => found.get(variable) ?? mul(variable, 0));
}

/** The Hessian of `loss` times `vectors`: the gradient of the gradient's product with them. */
export function hessianVectorProducts(
  loss: Tensor,
  variables: readonly Tensor[],
  vectors: readonly Tensor[],
): Tensor[] {
  const products = gradients(loss, variables).map((gradient, index) => reshape(sum(mul(gradient, vectors[index])), []));
  return gradients(
    products.reduce((total, product) => add(total, product)),
    variables,
  );
}
