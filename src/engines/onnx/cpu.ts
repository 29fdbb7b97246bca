import { fixedDim, type Node, type Tensor } from '../../graph/tensor';
import type { Lowering } from './lowering';
import type { ExternalWeights } from './weights';

/**
 * Only the gradient of the logits has longer rows. It is a few large values and a long tail of tiny ones, which int8
 * would round to zero; training then never lowers the unlikely words, and they creep into the output.
 */
const LONGEST_INT8_ROW = 16_384;

/** The CPU's own forms of some nodes. With `int8`, products with frozen matrices use it. */
export function fasterOnCpu(node: Tensor, lowering: Lowering, int8?: ExternalWeights): string | undefined {
  if (node.op !== 'matmul') return undefined;
  const { writer, name } = lowering;
  const [a, b] = node.inputs;
  const { transposeA, transposeB } = node.attributes;
  if (node.shape.length > 2) {
    return writer.node('com.microsoft.FusedMatMul', [name(a), name(b)], { transA: +transposeA, transB: +transposeB });
  }
  if (!int8 || b.op !== 'frozen' || transposeA || fixedDim(a, 1) > LONGEST_INT8_ROW) return undefined;
  return int8Product(a, b, transposeB, lowering, int8);
}

/** Each row gets a scale of its own, or a sentence's result would depend on the others in its batch. */
function int8Product(
  x: Tensor,
  weight: Node<'frozen'>,
  transposed: boolean,
  { writer, name }: Lowering,
  weights: ExternalWeights,
): string {
  // The runtime can take the row scales itself, but then applies them on one thread, which is slower than these passes.
  const step = writer.scalar(1 / 127);
  const zero = writer.once('uint8 zero', () => writer.constant('uint8', [], Uint8Array.of(128)));
  const peaks = writer.once(`peaks ${name(x)}`, () => {
    const largest = writer.node('ReduceMax', [writer.node('Abs', [name(x)]), writer.integers([1])]);
    // A row of zeros must not be divided by zero.
    return writer.node('Add', [largest, writer.scalar(1e-30)]);
  });
  const rows = writer.once(`rows ${name(x)}`, () =>
    writer.node('QuantizeLinear', [writer.node('Div', [name(x), peaks]), step, zero]),
  );
  const [values, scales] = weights.int8(weight, transposed);
  const product = writer.node('com.microsoft.MatMulIntegerToFloat', [rows, values, step, scales, zero]);
  return writer.node('Mul', [product, peaks]);
}
