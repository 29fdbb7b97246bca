import type { Tensor } from '../../graph/tensor';
import type { Lowering } from './lowering';
import { ELEMENT_TYPES, type OnnxWriter } from './writer';

/** WebGPU has no LogSoftmax and no Sign. Left as they are, they would run on the CPU, with a copy each way. */
export function stayOnWebGpu(node: Tensor, { writer, name }: Lowering): string | undefined {
  const [x, targets] = node.inputs;
  switch (node.op) {
    case 'sign': {
      const where = (comparison: string): string =>
        writer.node('Cast', [writer.node(comparison, [name(x), writer.scalar(0)])], { to: ELEMENT_TYPES.float32 });
      return writer.node('Sub', [where('Greater'), where('Less')]);
    }
    case 'logSoftmax':
      return writer.node('Sub', softmaxTerms(writer, name(x)));
    case 'crossEntropy': {
      const [shifted, logTotal] = softmaxTerms(writer, name(x));
      return writer.node('Sub', [logTotal, writer.node('GatherElements', [shifted, name(targets)], { axis: 1 })]);
    }
    default:
      return undefined;
  }
}

/** Each row less its largest value, and the logarithm of the sum of that row's exponentials. */
function softmaxTerms(writer: OnnxWriter, x: string): [shifted: string, logTotal: string] {
  const lastAxis = writer.integers([-1]);
  const shifted = writer.node('Sub', [x, writer.node('ReduceMax', [x, lastAxis])]);
  return [shifted, writer.node('Log', [writer.node('ReduceSum', [writer.node('Exp', [shifted]), lastAxis])])];
}
