import type { Grid } from '../graph/ops';
import type { Tensor } from '../graph/tensor';
import type { KeyValues } from './layers';
import type { Side } from './packing';
import type { Parameters } from './parameters';

/** What the decoder sees of the sources. */
export interface Memory {
  /** As cells, for each decoder layer. */
  layers: KeyValues[];
  mask: Tensor;
}

export interface Decoded {
  /** [tokens, vocabulary] */
  logits: Tensor;
  /** The tokens' own keys and values, as rows, for each layer. */
  added: KeyValues[];
}

/** An encoder and a decoder, written over the graph. */
export interface Architecture {
  heads: number;
  headDepth: number;
  decoderLayers: number;
  /** The most tokens on either side. */
  maxTokens: number;
  /** The decoder's first input. */
  startToken: number;
  /** A token that every output must begin with. */
  forcedToken?: number;
  endToken: number;
  encode(parameters: Parameters, source: Side): Tensor;
  remember(parameters: Parameters, encoded: Tensor, grid: Grid): KeyValues[];
  /** `cache` holds the tokens decoded before, as cells. */
  decode(parameters: Parameters, target: Side, memory: Memory, cache?: KeyValues[]): Decoded;
}
