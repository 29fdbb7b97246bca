import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstPairs } from '../../src/jobs/experiment/corpora';
import { pairsSeen } from '../../src/jobs/experiment/plan';
import { ticksOver } from '../../src/jobs/experiment/plot';
import { readSpec } from '../../src/jobs/experiment/specFile';
import { keyOf, testSchema, trialSchema } from '../../src/jobs/experiment/store';
import { trialsOf } from '../../src/jobs/experiment/trial';
import { LapaError } from '../../src/protocol/errors';
import { SCALES } from '../../src/protocol/experiments';
import { ROOT } from '../faults/processes';
import SPEC from './fixtures/spec-1.json';
import { newWorkspace } from './workspace';

const workspace = newWorkspace();
const shipped = (name, scale?) => readSpec(name, workspace.context, scale).spec;
const NAMES = readdirSync(join(ROOT, 'resources/experiments'))
  .map((file) => file.slice(0, -5))
  .filter((name) => name !== 'common');

function read(content) {
  workspace.write('spec.json', content);
  return readSpec('spec.json', workspace.context).spec;
}

function changed(path, value) {
  const spec = structuredClone(SPEC);
  const keys = path.split('.');
  keys.slice(0, -1).reduce((fields, key) => fields[key], spec)[keys.at(-1)] = value;
  return spec;
}

test.each(NAMES)('the shipped spec %s is valid at both scales, and documented', (name) => {
  for (const scale of SCALES) expect(shipped(name, scale).scale).toBe(scale);
  expect(readFileSync(join(ROOT, 'docs/experiments.md'), 'utf8')).toContain(`| \`${name}\` |`);
});

test("one setting switches to the paper's backbone and sizes", () => {
  expect(shipped('supervised')).toMatchObject({ backbone: 'facebook/bart-base', testRecords: 1000, seeds: [1] });
  const arms = { mine: { stages: ['quora'], test: 'quora' } };
  expect(read({ extends: 'common', title: 'Mine', scale: 'paper', arms }).backbone).toBe('facebook/bart-large');
  expect(shipped('supervised', 'paper')).toMatchObject({
    backbone: 'facebook/bart-large',
    seeds: [1, 2, 3, 4, 5],
    stages: { 'meta-wikianswers': { pairs: 500_000, tasks: 3, shots: 10, innerSteps: 4 }, quora: { pairs: 100_000 } },
  });
});

test("in the paper's specs, meta-validation uses neither the source nor the target", () => {
  for (const name of ['low-resource', 'unsupervised', 'source-corpus', 'supervised']) {
    const { arms, stages } = shipped(name);
    for (const arm of Object.values(arms)) {
      const { corpus, valid } = stages[arm.stages[0]];
      expect(new Set([corpus.replace('-auto', ''), valid.corpus, arm.test]).size).toBe(3);
    }
  }
});

test('an inner batch size counts in the pairs seen, and in the key only where it is set', () => {
  const stepWith = (size) => {
    const stage = read(changed('stages.meta.innerBatchSize', size)).stages.meta;
    return { name: 'meta', seed: 1, stage, train: { key: 'pairs' } };
  };
  const keyWith = (size) => trialsOf(stepWith(size), { key: 'start' }, workspace.context)[0].entry.key;
  expect([undefined, 1, 50].map((size) => pairsSeen(stepWith(size)))).toEqual([36, 24, 36]);
  const settings = {
    learningRate: 0.01, innerLearningRate: 0.01, steps: 3, order: 2, tasks: 2, shots: 2, innerSteps: 1,
    innerOptimizer: 'sgd', taskForm: 'random',
  };
  expect(keyWith(undefined)).toBe(keyOf(['start', 'meta-train', settings, 1, 'pairs', undefined]));
  expect(keyWith(1)).not.toBe(keyWith(undefined));
});

test.each([
  ['format', 2, 'for a newer version'],
  ['scale', 'huge', 'scale: expected small or paper'],
  ['seed', 1, 'Unrecognized key: "seed"'],
  ['seeds', [1, 1], 'seeds: a value is listed twice'],
  ['extends', './spec.json', 'only one level'],
  ['defaults.finetune', {}, 'defaults: expected fields under fine-tune or meta-train'],
  ['stages.tune.method', 'tune', 'stages.tune.method: expected fine-tune or meta-train'],
  ['stages.tune.learningRates', [0], 'stages.tune.learningRates.0'],
  ['stages.tune.corpus', 'constructor', 'no corpus named constructor'],
  ['stages.tune.valid', {}, 'the corpus target has no valid file'],
  ['stages.meta.innerOptimizer', 'adamw', 'second order needs sgd'],
  ['arms.meta.stages', ['meat'], 'no stage named meat'],
  ['arms.meta.against', 'meta', 'not another arm'],
  ['arms.whole.start', 'general', 'decides what is trained'],
  ['arms.a/b', { stages: [], test: 'target' }, 'lower-case letters'],
])('a spec whose %s is %j is refused', (path, value, message) => {
  expect(() => read(changed(path, value))).toThrow(message);
});

test('a byte order mark is harmless, and a file that is no spec is named', () => {
  expect(read(`\ufeff${JSON.stringify(SPEC)}`)).toEqual(read(SPEC));
  expect(() => read('{ "format": 1, }')).toThrow(/spec.json is not JSON/);
  expect(() => shipped('ablations')).toThrow(/one of: ablation, few-shot/);
});

test('any value in any field gives a spec or a clear error', () => {
  const paths = [
    'format',
    'scale',
    'defaults',
    'defaults.fine-tune',
    'corpora',
    'corpora.target',
    'stages',
    'stages.tune',
    'stages.meta.valid',
    'arms',
    'arms.meta',
    'arms.meta.sizes',
    'arms.meta.against',
    'arms.whole.paper',
    'plot',
  ];
  fc.assert(
    fc.property(fc.constantFrom(...paths), fc.jsonValue(), (path, value) => {
      try {
        expect(read(changed(path, value)).format).toBe(1);
      } catch (error) {
        expect(error).toBeInstanceOf(LapaError);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a size takes the first target of each record before any second one', () => {
  const records = [['a1', 'a2', 'a3'], ['b1'], ['c1', 'c2']].map((targets) => ({ source: 'x', targets }));
  const taken = (count) => firstPairs(records, count).map(({ targets }) => targets.join(' '));
  expect([2, 4, Infinity].map(taken)).toEqual([
    ['a1', 'b1'],
    ['a1 a2', 'b1', 'c1'],
    ['a1 a2 a3', 'b1', 'c1 c2'],
  ]);
});

test('an axis covers its values with round ticks', () => {
  expect(ticksOver([1.41, 1.93])).toEqual([1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2]);
  expect(ticksOver([-3, 26])).toEqual([-5, 0, 5, 10, 15, 20, 25, 30]);
  expect(ticksOver([0])).toEqual([0, 0.2]);
});

test('stored results of format 1 are still read, and keys ignore the order of fields', () => {
  const fixture = (name) => JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', name), 'utf8'));
  expect(trialSchema.parse(fixture('trial-1.json')).seconds).toBe(12.5);
  expect(testSchema.parse(fixture('test-1.json')).outputs).toEqual(['we can begin']);
  expect(keyOf({ a: 1, b: { c: 2, d: 3 } })).toBe(keyOf({ b: { d: 3, c: 2 }, a: 1 }));
});
