import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import { listRuns } from '../../src/workspace/runs';
import { failureOf, filesUnder } from '../faults/processes';
import { errorOf, installProduct, outputOf } from '../faults/product';
import { tinyPairs, writeRandomModel } from '../support/tinyModels';
import SPEC from './fixtures/spec-1.json';
import { newWorkspace } from './workspace';

const PAIRS = tinyPairs(140);
const REQUEST = { spec: 'spec.json', data: 'data' };
const TAIL = ' and it is the end of the file'.repeat(3);

async function prepared(changes = {}, path?) {
  const workspace = newWorkspace(path);
  await writeRandomModel(join(workspace.path, 'bart'), 'bart');
  workspace.write('spec.json', { ...SPEC, ...changes });
  workspace.write('data/source/train.jsonl', PAIRS.slice(0, 40));
  workspace.write('data/source/valid.jsonl', PAIRS.slice(40, 60));
  workspace.write('data/target/train.jsonl', PAIRS.slice(60, 120));
  workspace.write('data/target/test.jsonl', PAIRS.slice(120));
  return workspace;
}

const startsOf = ({ events }) => events.filter(({ event }) => event?.type === 'started').map(({ event }) => event.step);
const rowOf = ({ report }, name) => report.tables[0].rows.find((row) => row.name === name);
const oneArm = (arm, stage = {}) => ({
  stages: { tune: { ...SPEC.stages.tune, ...stage } },
  arms: { only: { stages: ['tune'], test: 'target', ...arm } },
});

describe('a whole spec', () => {
  let workspace, result, trained;
  beforeAll(async () => {
    workspace = await prepared();
    result = await workspace.run('experiment', REQUEST);
    trained = startsOf(workspace).length;
  });
  const written = (name) => readFileSync(join(result.report.folder, name), 'utf8');

  test('has a row for each arm, size and seed, and trains a shared stage once', () => {
    expect(result.report.tables[0].rows.map(({ name }) => name)).toEqual([
      'meta.size0.seed1',
      'meta.size32.seed1',
      'plain.size0.seed1',
      'plain.size0.seed2',
      'plain.size32.seed1',
      'plain.size32.seed2',
      'whole.seed1',
    ]);
    expect(result.report.unfinished).toEqual([]);
    expect(trained).toBe(1 + 4 * 2);
  });

  test('keeps the rate with the lowest validation loss, and goes on from the stage before', () => {
    const tuned = rowOf(result, 'plain.size32.seed1');
    expect(tuned.stages).toMatchObject([{ name: 'tune', learningRate: 0.01 }]);
    expect(tuned.stages[0].seconds).toBeGreaterThan(0);
    expect(tuned.loss).toBeLessThan(rowOf(result, 'plain.size0.seed1').loss);
    const [meta, tune] = rowOf(result, 'meta.size32.seed1').stages;
    const run = listRuns(workspace.path).find(({ name }) => tune.adapter.includes(name.slice(-16)));
    expect(JSON.parse(readFileSync(join(workspace.path, '.lapa/runs', run.id, 'run.json'), 'utf8')).request.from).toBe(
      meta.adapter,
    );
    expect(readAdapterWeights(rowOf(result, 'whole.seed1').stages[0].adapter).has('shared.weight')).toBe(true);
  });

  test("writes the outputs, a table and a plot, in which the spec's words stay text", () => {
    expect(written('outputs/whole.seed1.jsonl').trim().split('\n')).toHaveLength(12);
    const table = written('results.md');
    expect(table).toMatch(/^\| copy \|.*\| 100\.0 \|/m);
    expect(table).toMatch(/^\| \*whole, in the paper\* \|.* 37\.5 \|/m);
    expect(table).toMatch(/^\| plain, 32 pairs \| mean \|/m);
    expect(table).toMatch(/^- meta, 32 pairs \(seed 1\) over plain \(seed 1\): iBLEU .* to .*, test loss/m);
    expect(written('plot.svg').match(/<circle/g)).toHaveLength(2 * 5);
    expect(table + written('plot.svg')).not.toMatch(/<b>|NaN|undefined/);
  });

  test('another spec reuses the stages under other names, until their pairs change', async () => {
    const arms = { other: { stages: ['renamed'], test: 'target' } };
    workspace.write('other.json', { ...SPEC, stages: { renamed: SPEC.stages.tune }, arms });
    const other = await workspace.run('experiment', { ...REQUEST, spec: 'other.json' });
    expect(startsOf(workspace)).toEqual([]);
    expect(rowOf(other, 'other.seed1').loss).toBe(rowOf(result, 'plain.size32.seed1').loss);

    const finishedWith = async (pairs) => {
      workspace.write('data/target/train.jsonl', pairs);
      return (await workspace.run('experiment', { ...REQUEST, spec: 'other.json', dryRun: true })).stages[0].finished;
    };
    expect(await finishedWith(PAIRS.slice(60, 100))).toBe(2);
    expect(await finishedWith(PAIRS.slice(61, 100))).toBe(0);
  });

  test('a stopped experiment continues from its step, to the same result', async () => {
    const stopped = await prepared();
    const request = { ...REQUEST, arms: ['plain'], seed: 2 };
    let steps = 0;
    const error = await failureOf(() =>
      stopped.run('experiment', request, ({ event }) => event?.type === 'step' && ++steps === 11),
    );
    expect(error.code).toBe('cancelled');
    const resumed = await stopped.run('experiment', request);
    expect(startsOf(stopped)).toEqual([3]);
    expect(rowOf(resumed, 'plain.size32.seed2').loss).toBe(rowOf(result, 'plain.size32.seed2').loss);
    expect(resumed.report.unfinished).toContain('plain.size32.seed1');
  });
});

test('a dry run lists the stages, and writes nothing', async () => {
  const workspace = await prepared();
  const before = filesUnder(workspace.path);
  const { stages } = await workspace.run('experiment', { ...REQUEST, dryRun: true, arms: ['meta'] });
  expect(stages).toEqual([
    { name: 'meta', arms: ['meta'], seed: 1, pairs: 40, trials: 1, finished: 0, pairsSeen: 3 * 2 * 2 * 3 },
    { name: 'tune', arms: ['meta'], seed: 1, pairs: 32, trials: 2, finished: 0, pairsSeen: 2 * 28 },
  ]);
  expect(filesUnder(workspace.path)).toEqual(before);
});

test("with the paper's encoding, copies and references are cut and lower-cased alike", async () => {
  const workspace = await prepared(oneArm({ stages: [] }));
  const records = PAIRS.slice(0, 4).map(({ source }) => ({
    source: `${source.toUpperCase()}${TAIL} now`,
    targets: [`${source}${TAIL} a b`],
  }));
  workspace.write('data/target/test.jsonl', records);
  const { report } = await workspace.run('experiment', REQUEST);
  expect(report.tables[0].copy.bleu4).toBeCloseTo(100);
  const { source, references } = JSON.parse(
    readFileSync(join(report.folder, 'outputs/only.seed1.jsonl'), 'utf8').split('\n')[0],
  );
  expect([source, ...references]).toEqual(Array(2).fill((PAIRS[0].source + TAIL).split(' ').slice(0, 20).join(' ')));
});

test('a rate that diverges loses, and is not tried again', async () => {
  const workspace = await prepared(oneArm({}, { learningRates: [1e30, 0.01] }));
  expect(rowOf(await workspace.run('experiment', REQUEST), 'only.seed1').stages[0].learningRate).toBe(0.01);
  workspace.write('spec.json', { ...SPEC, ...oneArm({}, { learningRates: [1e30] }) });
  const { failures } = await workspace.run('experiment', REQUEST);
  expect(failures).toEqual(['only.seed1 has no result: tune diverged at every learning rate.']);
  expect(startsOf(workspace)).toEqual([]);
});

test('an arm can start from an adapter, and needs no file of another arm', async () => {
  const corpora = { target: { train: 'target/train.jsonl', test: 10 }, absent: { test: 'absent.jsonl' } };
  const { stages, arms } = oneArm({ start: 'mine', sizes: [0, 8] }, { shuffle: true, learningRates: [0.01] });
  const workspace = await prepared({ corpora, stages, arms: { ...arms, elsewhere: { stages: [], test: 'absent' } } });
  const file = { path: 'data/source/train.jsonl' };
  await workspace.run('fineTune', { file, name: 'mine', backbone: './bart', epochs: 1, assess: false });
  expect((await failureOf(() => workspace.run('experiment', REQUEST))).message).toMatch(
    /absent.jsonl does not exist.*--data/,
  );
  expect(startsOf(workspace)).toEqual([]);

  const { report } = await workspace.run('experiment', { ...REQUEST, arms: ['only'] });
  expect(workspace.events.find(({ event }) => event?.type === 'started').event).toMatchObject({
    trainPairs: 7,
    validPairs: 1,
  });
  expect(report).toMatchObject({
    tables: [{ sentences: 10, rows: [{ size: 0 }, { size: 8 }] }],
    unfinished: ['elsewhere.seed1'],
  });
  expect(readFileSync(join(report.folder, 'plot.svg'), 'utf8')).toContain('>Pairs<');
});

test('the jobs of an array run side by side, train nothing twice, and leave the whole report', async () => {
  const { path, lapa } = (await installProduct()).newWorkspace();
  const arm = { stages: ['tune'], test: 'target' };
  await prepared({ arms: { first: { ...arm, seeds: [1, 2] }, second: arm } }, path);
  const job = (flags) => lapa(`experiment spec.json --data data --threads 1 --device cpu --out report ${flags}`);
  (await Promise.all(['--arm first --seed 1', '--arm first --seed 2', '--arm second'].map(job))).forEach(outputOf);

  expect(listRuns(path).map(({ status }) => status)).toEqual(Array(4).fill('finished'));
  expect(JSON.parse(readFileSync(join(path, 'report/results.json'), 'utf8'))).toMatchObject({
    format: 1,
    unfinished: [],
  });
  expect(outputOf(await job('--dry-run'))).toMatch(/tune +1 +32 +56 +2 +2 +first, second\n[^]*up to 0 pairs/);
  expect(errorOf(await job('--arm third'), 2)).toBe('The spec has no arm named third. Choose from: first, second.');
  expect(errorOf(await job('--arm second --seed 2'), 2)).toMatch(/the seeds of second are: 1/);
});
