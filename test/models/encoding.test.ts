import { describe, expect, it } from 'vitest';
import { DEFAULT_ENCODING, Encoder, PAPER_ENCODING, strengthOf } from '../../src/models/encoding';
import { groupsWithin } from '../../src/models/packing';
import { isolatedFolder, tinyBackbone } from '../support/tinyBackbone';

const folder = isolatedFolder();

describe('the input encoding', async () => {
  const { tokenizer } = (await tinyBackbone(folder, 't5')).backbone;
  const encoder = new Encoder(tokenizer, DEFAULT_ENCODING);

  it('is the same in training and in decoding', () => {
    const { source, target } = encoder.example({
      source: 'You can run `make` in the **big** folder today.',
      target: 'You can run `make` in the **large** folder today.',
    });
    expect(tokenizer.decode(source)).toBe('light paraphrase: You can run X1 in the [2 big] folder today.');
    expect(tokenizer.decode(target)).toBe('You can run X1 in the [2 large] folder today.');
    expect(source).toEqual(encoder.source('You can run ⟦1⟧ in the ⟦2|big|⟧ folder today.', 'light'));
  });

  it('reads back only the markers that the source has', () => {
    const read = (text) => encoder.rewrite(tokenizer.encode(text), 'See ⟦1|the ⟦2⟧ file|⟧.');
    expect(read('Open [1 the X2 file].')).toBe('Open ⟦1|the ⟦2⟧ file|⟧.');
    expect(read('Open X1 and X7 [2 now].')).toBe('Open X1 and X7 [2 now].');
  });

  it('masks a word that the tokenizer cannot write', () => {
    expect(encoder.mask({ source: 'The café is big.', target: 'The café is large.' }).source).toBe('The ⟦1⟧ is big.');
  });

  it('lower-cases and cuts to 20 words only for the paper', () => {
    const long = Array(30).fill('Big').join(' ');
    expect(tokenizer.decode(new Encoder(tokenizer, PAPER_ENCODING).source(long, 'light'))).toBe(
      Array(20).fill('big').join(' '),
    );
    expect(tokenizer.decode(encoder.source(long, 'strong'))).toBe(`strong paraphrase: ${long}`);
  });
});

it('tags a pair by how much it changed', () => {
  const tags = ['a b c d e x', 'a b c x y z', 'f e x y z w'].map((target) =>
    strengthOf({ source: 'a b c d e f', target }),
  );
  expect(tags).toEqual(['light', 'medium', 'strong']);
});

it('groups items by their padded size', () => {
  expect(groupsWithin([2, 3, 3, 5, 5, 20, 1], 10, (length) => length)).toEqual([[2, 3, 3], [5, 5], [20], [1]]);
});
