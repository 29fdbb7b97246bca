// The real models against Python's transformers. make_fixtures.py wrote the fixtures.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openBackbone } from '../../src/models/backbone';
import { Generator } from '../../src/models/generator';
import { Judge } from '../../src/models/judge';
import { Random } from '../../src/pairs/random';
import { beamSearch } from '../../src/rewriting/beam';
import { lengthOf } from '../../src/training/layout';
import { BackboneObjective } from '../../src/training/objective';
import { resolveModel } from '../../src/weights/hub';
import { cpuEngine, dot } from '../support/tinyBackbone';
import bart from './fixtures/bart-base.json';
import t5 from './fixtures/flan-t5-base.json';
import judged from './fixtures/nli-MiniLM2-L6-H768.json';
import inputs from './inputs.json';
import { noise } from './noise';

/** Losses are relative. A gradient's error is a share of its length. The others are absolute. */
const TOLERANCES = {
  float32: { loss: 1e-4, gradient: 2e-3, beamScore: 1e-3, probability: 1e-4 },
  // Four pairs and a random adapter only show gross faults. `npm run bench` measures what int8 costs a trained one.
  int8: { loss: 0.07, gradientCosine: 0.92, probability: 0.02 },
};

/** The one text that each tokenizer splits otherwise: a byte order mark after a space, and a space at the end. */
const SPLIT_OTHERWISE = { [bart.name]: / \ufeff/, [t5.name]: / $/ };

describe.each([bart, t5])('$name', (fixture) => {
  let backbone, objective, start, weights, exact;

  beforeAll(async () => {
    backbone = openBackbone(await resolveModel(fixture.name, { commit: fixture.commit }));
    objective = new BackboneObjective(await cpuEngine('float32'), backbone, inputs.adapter);
    start = objective.layout.initial(new Random(1));
    weights = start.slice();
    for (const [name, { data }] of objective.layout.split(weights)) {
      const range = fixture.ranges[name.split('.').at(-2)];
      if (range) data.set(noise(name, data.length).map((value) => range * value));
    }
    exact = await objective.gradient(weights, fixture.examples);
  });
  afterAll(() => objective.release());

  test('token ids are the same', () => {
    const { tokenizer } = backbone;
    inputs.texts.forEach((text, index) => {
      const [found, expected] = [tokenizer.encode(text), fixture.ids[index]];
      if (SPLIT_OTHERWISE[fixture.name].test(text)) expect(tokenizer.decode(found)).toBe(tokenizer.decode(expected));
      else expect(found, text).toEqual(expected);
    });
    const examples = inputs.pairs.map(([a, b]) => ({ source: tokenizer.encode(a), target: tokenizer.encode(b) }));
    expect(examples).toEqual(fixture.examples);
  });

  test('the loss matches, with a fresh adapter and with one that has an effect', async () => {
    const bare = await objective.gradient(start, fixture.examples);
    expect(Math.abs(bare.loss / fixture.bareLoss - 1)).toBeLessThan(TOLERANCES.float32.loss);
    expect(Math.abs(exact.loss / fixture.loss - 1)).toBeLessThan(TOLERANCES.float32.loss);
    expect(Math.abs(fixture.loss / fixture.bareLoss - 1)).toBeGreaterThan(20 * TOLERANCES.float32.loss);
  });

  test('the gradient of every adapter weight and layer norm matches', () => {
    const gradients = objective.layout.split(exact.gradient);
    expect([...gradients.keys()].sort()).toEqual(Object.keys(fixture.gradients).sort());
    for (const [name, { data }] of gradients) {
      const [length, ...products] = fixture.gradients[name];
      const errors = products.map((product, index) => dot(data, noise(`${name} ${index}`, data.length)) - product);
      const worst = Math.max(...[lengthOf(data) - length, ...errors].map(Math.abs));
      expect(worst / length, name).toBeLessThan(TOLERANCES.float32.gradient);
    }
  });

  test('beam search finds the same sentences with the same scores', async () => {
    const generator = await Generator.compile(await cpuEngine('float32'), backbone, inputs.adapter);
    const step = await generator.begin(objective.layout.split(weights), fixture.examples.map(({ source }) => source));
    const searches = fixture.examples.map(() => ({ width: inputs.beams, maxTokens: inputs.maxTokens }));
    const found = (await beamSearch(step, backbone.architecture, searches)).map((all) => all.slice(0, inputs.beams));
    await generator.dispose();

    const tokensOf = (sentences) => sentences.map((beams) => beams.map(({ tokens }) => tokens.join(' ')));
    expect(tokensOf(found)).toEqual(tokensOf(fixture.beams));
    const errors = fixture.beams.flat().map(({ score }, index) => Math.abs(found.flat()[index].score - score));
    expect(Math.max(...errors)).toBeLessThan(TOLERANCES.float32.beamScore);
  });

  test('int8 gives nearly the loss and the gradient of float32', async () => {
    const quantized = new BackboneObjective(await cpuEngine('int8'), backbone, inputs.adapter);
    const { loss, gradient } = await quantized.gradient(weights, fixture.examples);
    await quantized.release();
    const cosine = dot(gradient, exact.gradient) / (lengthOf(gradient) * lengthOf(exact.gradient));
    expect(Math.abs(loss / exact.loss - 1)).toBeLessThan(TOLERANCES.int8.loss);
    expect(cosine).toBeGreaterThan(TOLERANCES.int8.gradientCosine);
  });
});

test.each(['float32', 'int8'])("the judge's probabilities match in %s", async (precision) => {
  const files = await resolveModel(judged.name, { commit: judged.commit });
  const judge = await Judge.compile(await cpuEngine(precision), files);
  const found = await judge.entailment(inputs.judged);
  await judge.dispose();
  const errors = judged.entailment.map((probability, index) => Math.abs(found[index] - probability));
  expect(Math.max(...errors)).toBeLessThan(TOLERANCES[precision].probability);
});
