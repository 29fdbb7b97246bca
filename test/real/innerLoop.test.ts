// Gradient descent is not clipped, so its rate has to suit the steep loss of a real model.
import { expect, test } from 'vitest';
import { LEARNING_RATES } from '../../src/jobs/metaTrain';
import { openBackbone } from '../../src/models/backbone';
import { Encoder, PAPER_ENCODING } from '../../src/models/encoding';
import { Random } from '../../src/pairs/random';
import { adapt } from '../../src/training/maml';
import { BackboneObjective } from '../../src/training/objective';
import { resolveModel } from '../../src/weights/hub';
import { cpuEngine } from '../support/tinyBackbone';

/** Short, loose rewrites give the largest gradients. */
const LOOSE_PAIRS = [
  ['How tall is a giraffe?', 'What height do giraffes reach?'],
  ['What do bees eat?', 'Which foods are in the diet of a bee?'],
  ['Why is the sea salty?', 'Where does ocean salt come from?'],
  ['Who made the first bicycle?', 'What is the name of the inventor of bikes?'],
];

test("each inner step at the default rate lowers bart-base's loss", async () => {
  const backbone = openBackbone(await resolveModel('facebook/bart-base'));
  const shape = { width: 128, perLayer: 2, trains: 'adapter' };
  const objective = new BackboneObjective(await cpuEngine('int8'), backbone, shape);
  const encoder = new Encoder(backbone.tokenizer, PAPER_ENCODING);
  const support = LOOSE_PAIRS.map(([source, target]) => encoder.example({ source, target }));
  const inner = { order: 2, innerSteps: 4, innerOptimizer: 'sgd', innerLearningRate: LEARNING_RATES.adapter.sgd };
  const { path } = await adapt(objective, objective.layout.initial(new Random(1)), support, inner);
  await objective.release();
  const losses = path.map(({ loss }) => loss);
  expect(losses).toEqual(losses.toSorted((a, b) => b - a));
});
