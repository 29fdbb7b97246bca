// A few transformer layers of a base-size backbone, with adapters. They stand in for a model when devices are compared.
import { gradients } from '../../graph/gradients';
import {
  add, crossEntropy, frozen, gather, gelu, input, largest, logSoftmax, matmul, norm, pick, relu, reshape, softmax, sum,
  transpose,
} from '../../graph/ops';
import { inOrder, sizeOf, type Tensor } from '../../graph/tensor';
import { Random } from '../../pairs/random';
import type { Weights } from '../../weights/safetensors';
import type { Values, Workload } from '../engine';

const [WIDTH, INNER, HEADS, DEPTH, BOTTLENECK, LAYERS] = [768, 3072, 12, 64, 128, 3];
const MATRICES = { square: [WIDTH, WIDTH], widen: [INNER, WIDTH], narrow: [WIDTH, INNER] };
/** A sentence's tokens in one step, which in decoding are its beams. */
const TOKENS: Record<Workload, number> = { training: 24, decoding: 4 };
const CACHED_TOKENS = 32;
const CHOICES = 8;

function noise(shape: number[], random: Random): Float32Array {
  const data = new Float32Array(sizeOf(shape));
  for (let index = 0; index < data.length; index++) data[index] = 0.06 * (random.next() - 0.5);
  return data;
}

export function trialWeights(): Weights {
  const random = new Random(1);
  return new Map(Object.entries(MATRICES).map(([name, shape]) => [name, { shape, data: noise(shape, random) }]));
}

export function trialOutputs(workload: Workload): Record<string, Tensor> {
  const [square, widen, narrow] = Object.entries(MATRICES).map(([name, shape]) => frozen(name, shape));
  const linear = (x: Tensor, weight: Tensor): Tensor => matmul(x, weight, false, true);
  const heads = (x: Tensor): Tensor =>
    transpose(reshape(linear(x, square), ['sentences', TOKENS[workload], HEADS, DEPTH]), [0, 2, 1, 3]);
  const trainable: Tensor[] = [];
  const weight = (...shape: number[]): Tensor => {
    trainable.push(input(`weight.${trainable.length}`, shape));
    return trainable.at(-1)!;
  };

  let x = gather(widen, input('ids', ['tokens'], 'int32'));
  for (let layer = 0; layer < LAYERS; layer++) {
    const [keys, values] = ['keys', 'values'].map((part) =>
      (workload === 'training' ? heads(x) : input(`${part}.${layer}`, ['sentences', HEADS, CACHED_TOKENS, DEPTH])));
    const attended = matmul(softmax(matmul(heads(x), keys, false, true)), values);
    const rows = reshape(transpose(attended, [0, 2, 1, 3]), x.shape);
    x = norm(add(x, linear(rows, square)), 1e-5, weight(WIDTH), weight(WIDTH));
    x = norm(add(x, linear(gelu(linear(x, widen), layer % 2 === 0), narrow)), 1e-6, weight(WIDTH));
    x = add(x, matmul(relu(matmul(x, weight(WIDTH, BOTTLENECK))), weight(BOTTLENECK, WIDTH)));
  }
  const logits = linear(x, widen);
  if (workload === 'decoding') return { x, likeliest: pick(logSoftmax(logits), largest(logits, CHOICES)) };
  const loss = sum(crossEntropy(logits, input('labels', ['tokens', 1], 'int32')));
  return { loss, ...Object.fromEntries(gradients(loss, trainable).entries()) };
}

export function trialFeeds(outputs: Record<string, Tensor>, workload: Workload, sentences: number): Values {
  const random = new Random(2);
  const sizes: Record<string, number> = { sentences, tokens: sentences * TOKENS[workload] };
  return Object.fromEntries(inOrder(Object.values(outputs)).flatMap((node) => {
    if (node.op !== 'input') return [];
    const shape = node.shape.map((dim) => (typeof dim === 'number' ? dim : sizes[dim]));
    const data = node.type === 'int32'
      ? new Int32Array(sizeOf(shape)).map(() => random.int(INNER))
      : noise(shape, random);
    return [[node.attributes.name, { shape, data }]];
  }));
}
