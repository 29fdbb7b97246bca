import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/pairs/random';
import { adamwStep, schedule, zeroMoments } from '../../src/training/adamw';
import { batchesOf, defaultSchedule } from '../../src/training/fineTuning';
import { initialState, train } from '../../src/training/loop';

/** One weight that every step raises, and validation losses given in advance. */
async function run(validationLosses, change = {}) {
  const state = initialState(Float32Array.of(0));
  const validated = [];
  const method = {
    totalSteps: 20,
    validateEvery: 2,
    patience: 2,
    learningRate: 0.1,
    gradientAt: async () => ({ loss: 1, gradient: Float32Array.of(-1), pairs: 1 }),
    validate: async (weights) => ({ loss: validationLosses[validated.push(weights[0]) - 1] }),
    ...change,
  };
  const events = [];
  for await (const event of train(method, state)) events.push(event);
  return { state, validated, validations: events.filter(({ type }) => type === 'validation') };
}

describe('the training loop', () => {
  it('stops early and keeps the best weights', async () => {
    const { state, validated, validations } = await run([3, 2, 1, 1.5, 1.2, 0.1]);
    expect(validations.map(({ step, best }) => [step, best])).toEqual([
      [0, false],
      [2, true],
      [4, true],
      [6, false],
      [8, false],
    ]);
    expect(state.best[0]).toBe(validated[2]);
    expect(state.weights[0]).toBeGreaterThan(state.best[0]);
  });

  it('validates the last step', async () => {
    expect((await run([3, 2, 1], { totalSteps: 3 })).validations.map(({ step }) => step)).toEqual([0, 2, 3]);
  });

  it.each([
    [NaN, 1, /no longer finite/],
    [1, Infinity, /no longer finite/],
    [500, 1, /rose to 500/],
  ])('fails at a loss of %d with a gradient of %d', async (loss, gradient, message) => {
    const gradientAt = async () => ({ loss, gradient: Float32Array.of(gradient), pairs: 1 });
    await expect(run([3], { gradientAt })).rejects.toThrow(message);
  });
});

it('takes the steps of torch.optim.AdamW after clip_grad_norm_', () => {
  const [weights, moments] = [Float32Array.of(1, -2), zeroMoments(2)];
  [
    [3, 4],
    [0.1, -0.2],
    [-0.5, 0],
  ].forEach((gradient, index) => adamwStep(weights, Float32Array.from(gradient), moments, index + 1, 0.1));
  expect([...weights]).toEqual([expect.closeTo(0.812779, 5), expect.closeTo(-2.176996, 5)]);
});

it('warms the learning rate up, then lowers it to a tenth', () => {
  expect([1, 10, 55, 100].map((step) => schedule(step, 100))).toEqual(
    [0.1, 1, 0.55, 0.1].map((share) => expect.closeTo(share)),
  );
  expect(schedule(1, 1)).toBe(1);
});

it('gives few pairs many passes, and many pairs one', () => {
  expect([30, 30_000].map(defaultSchedule)).toEqual([
    { epochs: 10, batchSize: 4 },
    { epochs: 1, batchSize: 16 },
  ]);
});

describe('batches', () => {
  const pairsOf = (count) =>
    Array.from({ length: count }, (_, index) => ({ source: 'x'.repeat(index + 1), target: '' }));

  it('hold every pair once, in as many steps as were planned', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 400 }), fc.integer({ min: 1, max: 40 }), (count, size) => {
        const batches = batchesOf(pairsOf(count), size, new Random(count));
        expect(batches).toHaveLength(Math.ceil(count / size));
        expect(batches.flat().sort((a, b) => a.source.length - b.source.length)).toEqual(pairsOf(count));
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it('hold pairs of similar length', () => {
    const padded = batchesOf(pairsOf(1600), 16, new Random(1)).map(
      (batch) => 16 * Math.max(...batch.map(({ source }) => source.length)),
    );
    expect(padded.reduce((a, b) => a + b) / (800 * 1601)).toBeLessThan(1.06);
  });
});
