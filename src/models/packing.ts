import type { Values } from '../engines/engine';
import { input, type Grid } from '../graph/ops';
import type { Dim, Tensor } from '../graph/tensor';

/** Distances between tokens are clipped to this, and shifted by it to count from zero. */
export const MAX_DISTANCE = 512;
/** Added to a score, it leaves no weight after the softmax. */
export const HIDDEN = -1e9;

/** The tokens of several sentences as rows, with no padding. */
export interface Side {
  /** [tokens] */
  ids: Tensor;
  positions: Tensor;
  grid: Grid;
  /** [sentences, 1, length, keys]: 0 where a token may attend to a key, and `HIDDEN` elsewhere. */
  mask: Tensor;
  /** [sentences, length, keys]: the key's position less the token's. */
  distances: Tensor;
  keys: Dim;
}

/** One token of a side. */
export interface Token {
  id: number;
  position: number;
}

export function sideInputs(side: string, heads: number, keys: Dim = `${side}.length`): Side {
  const [tokens, length] = [`${side}.tokens`, `${side}.length`];
  return {
    ids: input(`${side}.ids`, [tokens], 'int32'),
    positions: input(`${side}.positions`, [tokens], 'int32'),
    grid: {
      cellSources: input(`${side}.cellSources`, ['sentences', heads, length], 'int32'),
      rowCells: input(`${side}.rowCells`, [tokens, heads], 'int32'),
      filled: input(`${side}.filled`, ['sentences', 1, length, 1]),
    },
    mask: input(`${side}.mask`, ['sentences', 1, length, keys]),
    distances: input(`${side}.distances`, ['sentences', length, keys], 'int32'),
    keys,
  };
}

/** Calls `see` for each key that a token attends to. */
export type Visibility = (sentence: number, index: number, see: (key: number, position: number) => void) => void;

/** The values of `sideInputs`. */
export function sideFeeds(
  side: string,
  heads: number,
  sentences: Token[][],
  keys: number,
  visible: Visibility,
): Values {
  const count = sentences.length;
  const length = longest(sentences);
  const tokens = sentences.flat();
  const cellSources = new Int32Array(count * heads * length);
  const rowCells = new Int32Array(tokens.length * heads);
  const filled = new Float32Array(count * length);
  const mask = new Float32Array(count * length * keys).fill(HIDDEN);
  const distances = new Int32Array(mask.length);
  let row = 0;
  sentences.forEach((sentenceTokens, sentence) =>
    sentenceTokens.forEach(({ position }, index) => {
      const place = sentence * length + index;
      filled[place] = 1;
      for (let head = 0; head < heads; head++) {
        const cell = (sentence * heads + head) * length + index;
        cellSources[cell] = row * heads + head;
        rowCells[row * heads + head] = cell;
      }
      visible(sentence, index, (key, keyPosition) => {
        mask[place * keys + key] = 0;
        distances[place * keys + key] =
          MAX_DISTANCE + Math.max(-MAX_DISTANCE, Math.min(MAX_DISTANCE, keyPosition - position));
      });
      row++;
    }),
  );
  return {
    [`${side}.ids`]: { shape: [row], data: Int32Array.from(tokens, ({ id }) => id) },
    [`${side}.positions`]: { shape: [row], data: Int32Array.from(tokens, ({ position }) => position) },
    [`${side}.cellSources`]: { shape: [count, heads, length], data: cellSources },
    [`${side}.rowCells`]: { shape: [row, heads], data: rowCells },
    [`${side}.filled`]: { shape: [count, 1, length, 1], data: filled },
    [`${side}.mask`]: { shape: [count, 1, length, keys], data: mask },
    [`${side}.distances`]: { shape: [count, length, keys], data: distances },
  };
}

/** Whole sentences, whose tokens see all the others or, if `causal`, those up to themselves. */
export function sentenceFeeds(side: string, heads: number, sentences: number[][], causal: boolean): Values {
  const tokens = sentences.map((ids) => ids.map((id, position) => ({ id, position })));
  return sideFeeds(side, heads, tokens, longest(sentences), (sentence, index, see) => {
    const count = causal ? index + 1 : sentences[sentence].length;
    for (let key = 0; key < count; key++) see(key, key);
  });
}

/** Hides the sources' padding from the decoder. */
export function memoryMaskInput(): Tensor {
  return input('memory.mask', ['sentences', 1, 1, 'source.length']);
}

export function memoryMaskFeeds(sources: number[][]): Values {
  const length = longest(sources);
  const data = new Float32Array(sources.length * length);
  sources.forEach((ids, sentence) => data.fill(HIDDEN, sentence * length + ids.length, (sentence + 1) * length));
  return { 'memory.mask': { shape: [sources.length, 1, 1, length], data } };
}

function longest(lists: unknown[][]): number {
  return Math.max(...lists.map((list) => list.length));
}

/** Consecutive groups whose padded size stays within `budget`. An item over it gets a group of its own. */
export function groupsWithin<T>(items: readonly T[], budget: number, lengthOf: (item: T) => number): T[][] {
  const groups: T[][] = [];
  let length = 0;
  for (const item of items) {
    const group = groups.at(-1);
    length = Math.max(length, lengthOf(item));
    if (group && (group.length + 1) * length <= budget) {
      group.push(item);
    } else {
      groups.push([item]);
      length = lengthOf(item);
    }
  }
  return groups;
}
