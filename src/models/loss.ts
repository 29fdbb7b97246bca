import type { Values } from '../engines/engine';
import { crossEntropy, input, sum } from '../graph/ops';
import type { Tensor } from '../graph/tensor';
import type { Architecture } from './architecture';
import type { Example } from './encoding';
import { memoryMaskFeeds, memoryMaskInput, sentenceFeeds, sideInputs } from './packing';
import type { Parameters } from './parameters';

/** The negative log-likelihood of the targets, summed over their tokens. */
export function summedLoss(architecture: Architecture, parameters: Parameters): Tensor {
  const source = sideInputs('source', architecture.heads);
  const target = sideInputs('target', architecture.heads);
  const layers = architecture.remember(parameters, architecture.encode(parameters, source), source.grid);
  const { logits } = architecture.decode(parameters, target, { layers, mask: memoryMaskInput() });
  return sum(crossEntropy(logits, input('labels', [logits.shape[0], 1], 'int32')));
}

export function lossFeeds({ heads, startToken }: Architecture, examples: Example[]): Values {
  const sources = examples.map(({ source }) => source);
  const labels = Int32Array.from(examples.flatMap(({ target }) => target));
  return {
    ...sentenceFeeds('source', heads, sources, false),
    ...sentenceFeeds('target', heads, examples.map(({ target }) => [startToken, ...target.slice(0, -1)]), true),
    ...memoryMaskFeeds(sources),
    labels: { shape: [labels.length, 1], data: labels },
  };
}
