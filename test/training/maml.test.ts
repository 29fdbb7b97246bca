import { describe, expect, it } from 'vitest';
import { Random } from '../../src/pairs/random';
import { addScaled } from '../../src/training/layout';
import { initialState, train } from '../../src/training/loop';
import { adapt, metaGradient, metaTraining } from '../../src/training/maml';
import { BackboneObjective } from '../../src/training/objective';
import { drawTask, familiesOf } from '../../src/training/tasks';
import {
  activeWeights,
  cpuEngine,
  dot,
  isolatedFolder,
  relativeError,
  SMALL_ADAPTER,
  tinyBackbone,
} from '../support/tinyBackbone';
import { KINDS, tinyPairs } from '../support/tinyModels';

const folder = isolatedFolder();
const inner = { order: 2, innerSteps: 3, innerLearningRate: 0.01, innerOptimizer: 'sgd' } as const;
const recordsOf = (pairs, domain?) => pairs.map(({ source, target }) => ({ source, targets: [target], domain }));

describe.each(KINDS)('MAML on a tiny %s', async (kind) => {
  const { backbone, examples } = await tinyBackbone(folder, kind);
  const objective = new BackboneObjective(await cpuEngine(), backbone, SMALL_ADAPTER);
  const start = activeWeights(objective.layout);
  const task = { support: examples.slice(0, 6), query: examples.slice(6) };
  const adapted = async (weights, loop = inner) => (await adapt(objective, weights, task.support, loop)).adapted;

  it.each([6, 4])('has a second-order gradient that matches finite differences, at %i pairs a step', async (size) => {
    const loop = { ...inner, innerBatchSize: size };
    const second = (await metaGradient(objective, start, task, loop)).gradient;
    const first = (await metaGradient(objective, start, task, { ...loop, order: 1 })).gradient;
    expect(relativeError(first, second)).toBeGreaterThan(0.1);

    // The second direction is the one in which first order is most wrong.
    for (const direction of [second, addScaled(second.slice(), first, -1)]) {
      const step = 0.002 / Math.sqrt(dot(direction, direction));
      const lossAt = async (shift) =>
        objective.loss(await adapted(addScaled(start.slice(), direction, shift), loop), task.query);
      const slope = ((await lossAt(step)) - (await lossAt(-step))) / (2 * step);
      expect(Math.abs(slope / dot(second, direction) - 1)).toBeLessThan(0.02);
    }
  });

  it.each(['sgd', 'adamw'])(
    'has a first-order gradient equal to the plain one at the weights that %s adapted',
    async (innerOptimizer) => {
      const loop = { ...inner, order: 1, innerOptimizer };
      const before = start.slice();
      expect(await metaGradient(objective, start, task, loop)).toEqual({
        ...(await objective.gradient(await adapted(start, loop), task.query)),
        lossBefore: expect.closeTo(await objective.loss(start, task.support), 4),
      });
      expect(start).toEqual(before);
    },
  );

  it('takes the support set in turns, and starts over at its end', async () => {
    const { path } = await adapt(objective, start, task.support, { ...inner, innerBatchSize: 4 });
    const places = path.map(({ batch }) => batch.map((example) => task.support.indexOf(example)).join(''));
    expect(places).toEqual(['0123', '4501', '2345']);
  });

  it('lowers the support loss by adapting', async () => {
    expect(await objective.loss(await adapted(start), task.support)).toBeLessThan(
      await objective.loss(start, task.support),
    );
  });
});

it('learns over 200 second-order meta-steps, and its memory stays flat', async () => {
  const { backbone, encoder } = await tinyBackbone(folder, 'bart');
  const objective = new BackboneObjective(await cpuEngine(), backbone, SMALL_ADAPTER);
  const records = recordsOf(tinyPairs(100));
  const settings = { ...inner, innerSteps: 1, tasks: 1, shots: 2, steps: 200, learningRate: 0.01, seed: 1 };
  const families = { train: [records.slice(20)], valid: [records.slice(0, 20)] };
  const state = initialState(objective.layout.initial(new Random(1)));
  const megabytes = [];
  for await (const event of train(
    metaTraining(objective, (pair) => encoder.example(pair), families, settings),
    state,
  )) {
    if (event.type === 'step') megabytes.push(process.memoryUsage.rss() / 1e6);
  }
  expect(megabytes).toHaveLength(200);
  expect(Math.min(...megabytes.slice(150)) - Math.max(...megabytes.slice(0, 100))).toBeLessThan(15);
  expect(state.progress.bestLoss).toBeLessThan(0.7 * state.progress.startLoss);
});

describe('tasks', () => {
  const pairs = tinyPairs(40);

  it('come from one domain of one file, and small domains are pooled', () => {
    const file = [
      ...recordsOf(pairs.slice(0, 10), 'a'),
      ...recordsOf(pairs.slice(10, 14), 'b'),
      ...recordsOf(pairs.slice(14, 19), 'c'),
    ];
    const families = familiesOf([file, recordsOf(pairs.slice(20), 'a'), recordsOf(pairs.slice(0, 3))], 8);
    expect(families.map(({ length }) => length)).toEqual([10, 9, 20]);
  });

  it.each([
    [40, 5, 5],
    [10, 5, 5],
    [3, 2, 1],
  ])('from %i records have %i to support and %i others to query', (size, supports, queries) => {
    const { support, query } = drawTask(recordsOf(pairs.slice(0, size)), 5, 5, new Random(size));
    expect([support.length, query.length]).toEqual([supports, queries]);
    expect(new Set([...support, ...query].map(({ source }) => source)).size).toBe(supports + queries);
  });
});
