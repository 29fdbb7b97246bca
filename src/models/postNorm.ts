// The blocks that BART and RoBERTa share: each adds to its input, and a layer norm follows.
import { add, mul, norm, type Grid } from '../graph/ops';
import { fixedDim, type Tensor } from '../graph/tensor';
import { adapt } from './adapter';
import { ACTIVATIONS, attend, linear, visibleCells, type KeyValues } from './layers';
import type { Side } from './packing';
import type { Parameters } from './parameters';

export interface AttentionNames {
  query: string;
  key: string;
  value: string;
  output: string;
  norm: string;
}

export interface FeedForwardNames {
  widen: string;
  narrow: string;
  norm: string;
}

export class PostNormBlocks {
  constructor(
    private readonly parameters: Parameters,
    private readonly activation: keyof typeof ACTIVATIONS,
    private readonly epsilon: number,
  ) {}

  norm(name: string, x: Tensor): Tensor {
    const [gain, bias] = ['weight', 'bias'].map((part) =>
      this.parameters.normWeight(`${name}.${part}`, fixedDim(x, 1)),
    );
    return norm(x, this.epsilon, gain, bias);
  }

  keyValues(names: AttentionNames, x: Tensor): KeyValues {
    return { keys: this.square(names.key, x), values: this.square(names.value, x) };
  }

  /** `rows` are the keys and values of `x` itself. */
  selfAttention(
    layer: string,
    names: AttentionNames,
    x: Tensor,
    side: Side,
    rows: KeyValues,
    cache?: KeyValues,
  ): Tensor {
    const attended = this.attention(names, x, side.grid, visibleCells(rows, side, cache), side.mask);
    return this.norm(names.norm, add(x, adapt(this.parameters, layer, 'attention', attended)));
  }

  crossAttention(names: AttentionNames, x: Tensor, grid: Grid, cells: KeyValues, mask: Tensor): Tensor {
    return this.norm(names.norm, add(x, this.attention(names, x, grid, cells, mask)));
  }

  feedForward(layer: string, names: FeedForwardNames, x: Tensor, innerWidth: number): Tensor {
    const inner = ACTIVATIONS[this.activation](linear(this.parameters, names.widen, x, innerWidth));
    const narrowed = linear(this.parameters, names.narrow, inner, fixedDim(x, 1));
    return this.norm(names.norm, add(x, adapt(this.parameters, layer, 'feedForward', narrowed)));
  }

  private attention(names: AttentionNames, x: Tensor, grid: Grid, cells: KeyValues, mask: Tensor): Tensor {
    const queries = mul(this.square(names.query, x), 1 / Math.sqrt(fixedDim(cells.keys, -1)));
    return this.square(names.output, attend(queries, grid, cells, mask));
  }

  private square(name: string, x: Tensor): Tensor {
    return linear(this.parameters, name, x, fixedDim(x, 1));
  }
}
