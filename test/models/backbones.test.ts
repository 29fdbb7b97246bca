import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openBackbone } from '../../src/models/backbone';
import { Generator } from '../../src/models/generator';
import { Random } from '../../src/pairs/random';
import { beamSearch } from '../../src/rewriting/beam';
import { addScaled } from '../../src/training/layout';
import { BackboneObjective } from '../../src/training/objective';
import { resolveModel } from '../../src/weights/hub';
import {
  activeWeights,
  cpuEngine,
  dot,
  isolatedFolder,
  noise,
  relativeError,
  SMALL_ADAPTER,
  tinyBackbone,
} from '../support/tinyBackbone';
import { KINDS, writeRandomModel } from '../support/tinyModels';

const folder = isolatedFolder();

describe.each(KINDS)('a tiny %s', async (kind) => {
  const engine = await cpuEngine();
  const { backbone, examples } = await tinyBackbone(folder, kind);
  const objective = new BackboneObjective(engine, backbone, SMALL_ADAPTER);
  const weights = activeWeights(objective.layout);

  it('is unchanged by a new adapter', async () => {
    const whole = new BackboneObjective(engine, backbone, { ...SMALL_ADAPTER, trains: 'backbone' });
    const bare = await whole.loss(whole.layout.initial(new Random(1)), examples);
    expect(await objective.loss(objective.layout.initial(new Random(1)), examples)).toBeCloseTo(bare, 4);
  });

  it.each([{ perLayer: 1 }, { perLayer: 2 }, { trains: 'backbone' }])(
    'has the gradient of its loss with %o',
    async (change) => {
      const own = new BackboneObjective(engine, backbone, { ...SMALL_ADAPTER, ...change });
      const start = activeWeights(own.layout);
      const { gradient } = await own.gradient(start, examples);
      const direction = noise(start.length, 1, 3).map((value, index) => value + Math.sign(gradient[index]));
      const lossAt = (step) => own.loss(addScaled(start.slice(), direction, step), examples);
      expect(((await lossAt(1e-4)) - (await lossAt(-1e-4))) / 2e-4 / dot(gradient, direction)).toBeCloseTo(1, 1.7);
    },
  );

  it('gives a batch the mean loss of its sentences, whatever their padding', async () => {
    let total = 0;
    for (const example of examples) total += example.target.length * (await objective.loss(weights, [example]));
    expect(await objective.loss(weights, examples)).toBeCloseTo(
      total / examples.flatMap(({ target }) => target).length,
      4,
    );
  });

  it('splits a batch that is over the memory budget, with the same gradient', async () => {
    const huge = Array.from({ length: 20 }, () => examples).flat();
    const [whole, split] = [await objective.gradient(weights, examples), await objective.gradient(weights, huge)];
    expect(relativeError(split.gradient, whole.gradient)).toBeLessThan(1e-4);
  });

  it('decodes with its cache the probabilities that training computes without one', async () => {
    const generator = await Generator.compile(engine, backbone, SMALL_ADAPTER);
    const { endToken, forcedToken } = backbone.architecture;
    const sources = examples.slice(0, 3).map(({ source }) => source);
    const step = await generator.begin(objective.layout.split(weights), sources);
    // Random weights never end a sentence, so each is made to, at a length of its own.
    const ending = async (extensions) =>
      (await step(extensions)).map((predictions, sentence) =>
        predictions.map((prediction) =>
          prediction.slots.length > 8 + 5 * sentence
            ? { ...prediction, tokens: [endToken], logProbabilities: [0] }
            : prediction,
        ),
      );
    const found = await beamSearch(
      ending,
      backbone.architecture,
      sources.map(() => ({ width: 4, maxTokens: 30 })),
    );
    expect(Math.min(...found.map(({ length }) => length))).toBeGreaterThanOrEqual(4);

    for (const [sentence, source] of sources.entries()) {
      const summed = async (target) => target.length * (await objective.loss(weights, [{ source, target }]));
      for (const { tokens, logProbability } of found[sentence]) {
        const predicted = tokens.length > 8 + 5 * sentence ? tokens.slice(0, -1) : tokens;
        const forced = forcedToken === undefined ? 0 : await summed([forcedToken]);
        expect(-logProbability).toBeCloseTo((await summed(predicted)) - forced, 2);
      }
    }
  });

  it('scores given targets in one pass as training does', async () => {
    const generator = await Generator.compile(engine, backbone, SMALL_ADAPTER);
    const scored = await generator.likelihoods(objective.layout.split(weights), examples.slice(0, 3));
    expect(scored.map(({ length }) => length)).toEqual(examples.slice(0, 3).map(({ target }) => target.length));
    for (const [index, tokens] of scored.entries()) {
      const mean = tokens.reduce((sum, value) => sum + value) / tokens.length;
      expect(-mean).toBeCloseTo(await objective.loss(weights, [examples[index]]), 3);
    }
  });
});

describe('a model that LAPA cannot run', () => {
  async function opened(name, change) {
    const path = join(await writeRandomModel(join(folder, name), 'bart'), 'config.json');
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }));
    return new BackboneObjective(
      await cpuEngine(),
      openBackbone(await resolveModel(join(folder, name))),
      SMALL_ADAPTER,
    );
  }

  it.each([
    ['gpt', { model_type: 'gpt2' }, /not a BART or T5 model.*model_type/],
    ['silu', { activation_function: 'silu' }, /activation_function/],
    ['deeper', { encoder_layers: 3 }, /lacks the weight encoder.layers.2/],
    ['wider', { decoder_ffn_dim: 128 }, /is \[64,32\], but its config says \[128,32\]/],
  ])('is refused with the cause: %s', async (name, change, message) => {
    await expect(opened(name, change)).rejects.toThrow(message);
  });
});
