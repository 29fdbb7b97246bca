import { expect, it } from 'vitest';
import { beamSearch } from '../../src/rewriting/beam';

const END = 0;
const special = { startToken: 9, endToken: END };
// The next token's probabilities, by the last token. The greedy path, 1 then 3, is not the likeliest.
const NEXT = {
  9: { 1: 0.6, 2: 0.4 },
  1: { 3: 0.4, 4: 0.35, 5: 0.25 },
  2: { 3: 1 },
  3: { [END]: 1 },
  4: { [END]: 1 },
  5: { 5: 1 },
};

async function step(sentences) {
  return sentences.map((extensions) =>
    extensions.map(({ token, ancestors }) => ({
      slots: [...ancestors, ancestors.length],
      tokens: Object.keys(NEXT[token]).map(Number),
      logProbabilities: Object.values(NEXT[token]).map(Math.log),
    })),
  );
}

async function found(search, tokens = special) {
  const [hypotheses] = await beamSearch(step, tokens, [{ width: 3, maxTokens: 6, ...search }]);
  return hypotheses.map((hypothesis) => hypothesis.tokens.join(''));
}

it('finds distinct hypotheses, the likeliest first, which a greedy search misses', async () => {
  expect(await found({})).toEqual(['230', '130', '140']);
  expect(await found({ width: 1 })).toEqual(['130']);
});

it('drops a beam that has not ended within its budget', async () => {
  expect(await found({ width: 4 })).toEqual(['230', '130', '140']);
  expect(await found({ maxTokens: 2 })).toEqual([]);
});

it('begins with the forced token', async () => {
  expect(await found({}, { ...special, forcedToken: 1 })).toEqual(['130', '140']);
});

it('ranks by the penalty, and reports the probability without it', async () => {
  const penalty = (_before, token) => (token === 2 ? Infinity : token === 3 ? 1 : 0);
  const [hypotheses] = await beamSearch(step, special, [{ width: 3, maxTokens: 6, penalty }]);
  expect(hypotheses.map(({ tokens, logProbability }) => [tokens.join(''), Math.exp(logProbability)])).toEqual([
    ['140', expect.closeTo(0.21)],
    ['130', expect.closeTo(0.24)],
  ]);
});

it('stops when cancelled', async () => {
  await expect(beamSearch(step, special, [{ width: 1, maxTokens: 6 }], AbortSignal.abort())).rejects.toThrow(
    'Cancelled',
  );
});
