// Lowers a graph to standard operators of one old opset, with its weights inside, for any runtime on the web.
import { lower, type Lowering } from '../../engines/onnx/lowering';
import { ELEMENT_TYPES, type OnnxWriter } from '../../engines/onnx/writer';
import { quantizeColumns } from '../../engines/quantize';
import { add, erf, mean, mul, rsqrt, tanh } from '../../graph/ops';
import type { Node, Tensor } from '../../graph/tensor';
import type { Weight, Weights } from '../../weights/safetensors';

/** The newest that Transformers.js 2 reads. */
export const WEB_VERSIONS = { ir: 8, opsets: { '': 17 } };

export interface Contents {
  frozen(name: string): Weight;
  trained: Weights;
  /** Whether frozen matrices are stored and multiplied in int8. */
  quantized: boolean;
}

export function lowerPortably(
  outputs: Tensor[],
  writer: OnnxWriter,
  substitutes: Map<Tensor, () => string>,
  contents: Contents,
): string[] {
  const constant = ({ shape, data }: Weight): string => writer.constant('float32', shape, data);
  return lower(outputs, writer, {
    frozen: ({ attributes: { name } }) => writer.once(`float ${name}`, () => constant(contents.frozen(name))),
    faster(node, lowering) {
      if (node.op === 'input') {
        const trained = contents.trained.get(node.attributes.name);
        return trained ? constant(trained) : substitutes.get(node)?.();
      }
      const plain = spelledOut(node);
      if (plain) return lowering.name(plain);
      return contents.quantized ? inInt8(node, lowering, contents) : undefined;
    },
  });
}

/** The operations that the opset lacks, in terms of those that it has. */
function spelledOut(node: Tensor): Tensor | undefined {
  const [x, gain] = node.inputs;
  if (node.op === 'norm' && !node.attributes.centered) {
    return mul(mul(x, rsqrt(add(mean(mul(x, x)), node.attributes.epsilon))), gain);
  }
  if (node.op !== 'gelu') return undefined;
  const curve = node.attributes.approximate
    ? tanh(mul(mul(x, Math.sqrt(2 / Math.PI)), add(mul(mul(x, x), 0.044715), 1)))
    : erf(mul(x, Math.SQRT1_2));
  return mul(mul(x, 0.5), add(curve, 1));
}

function inInt8(node: Tensor, { writer, name }: Lowering, contents: Contents): string | undefined {
  const [a, b] = node.inputs;
  const toFloat = (value: string): string => writer.node('Cast', [value], { to: ELEMENT_TYPES.float32 });
  if (node.op === 'gather' && a.op === 'frozen' && b.shape.length === 1) {
    // The table is stored transposed, as the product for the logits needs it.
    const [columns, scales] = int8Matrix(a, writer, contents).map((part) =>
      writer.node('Gather', [part, name(b)], { axis: -1 }),
    );
    return writer.node('Transpose', [writer.node('Mul', [toFloat(columns), scales])]);
  }
  if (node.op !== 'matmul' || b.op !== 'frozen' || !node.attributes.transposeB) return undefined;
  // As on the CPU, each row has a scale of its own, so that padding and other sentences cannot change a result.
  const zero = writer.once('uint8 zero', () => writer.constant('uint8', [], Uint8Array.of(128)));
  const steps = writer.once(`steps ${name(a)}`, () => {
    const peaks = writer.node('ReduceMax', [writer.node('Abs', [name(a)])], { axes: [1] });
    return writer.node('Div', [writer.node('Add', [peaks, writer.scalar(1e-30)]), writer.scalar(127)]);
  });
  const rows = writer.once(`rows ${name(a)}`, () =>
    writer.node('QuantizeLinear', [writer.node('Div', [name(a), steps]), writer.scalar(1), zero]),
  );
  const [values, scales] = int8Matrix(b, writer, contents);
  return writer.node('Mul', [
    writer.node('Mul', [toFloat(writer.node('MatMulInteger', [rows, values, zero])), scales]),
    steps,
  ]);
}

function int8Matrix({ attributes: { name }, shape }: Node<'frozen'>, writer: OnnxWriter, contents: Contents): string[] {
  let matrix: ReturnType<typeof quantizeColumns>;
  const [columns, inner] = shape as number[];
  return [
    writer.once(`int8 ${name}`, () => {
      matrix = quantizeColumns(contents.frozen(name), true);
      return writer.constant('int8', [inner, columns], matrix.values);
    }),
    writer.once(`scales ${name}`, () => writer.constant('float32', [columns], matrix.scales)),
  ];
}
