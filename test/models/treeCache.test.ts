import { expect, test } from 'vitest';
import { TreeCache } from '../../src/models/treeCache';

test('every stored row keeps its place while the cache grows', () => {
  const [sentences, heads, depth, filled] = [2, 3, 2, 150];
  const cache = new TreeCache(1, sentences, heads, depth);
  const valueAt = (sentence, slot, column) => 10_000 * sentence + 10 * slot + column;
  for (let slot = 0; slot < filled; slot++) {
    const width = heads * depth;
    const rows = new Float32Array(sentences * width).map((_, i) => valueAt(Math.floor(i / width), slot, i % width));
    for (let sentence = 0; sentence < sentences; sentence++) cache.store(sentence, slot, [rows], sentence);
  }
  const [{ shape, data }] = cache.values();
  expect(shape).toEqual([sentences, heads, 152, depth]);
  expect(data).toHaveLength(sentences * heads * 152 * depth);
  const misplaced = data.filter((value, i) => {
    const [strip, slot] = [Math.floor(i / depth / 152), Math.floor(i / depth) % 152];
    return slot < filled && value !== valueAt(Math.floor(strip / heads), slot, (strip % heads) * depth + (i % depth));
  });
  expect(misplaced).toHaveLength(0);
});
