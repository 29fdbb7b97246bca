import { cpSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runJob } from '../../src/jobs/index';
import { verdictOf } from '../../src/jobs/training/verdict';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import { findAdapter } from '../../src/workspace/adapters';
import { readRunSettings, runFolder } from '../../src/workspace/runs';
import { isolatedFolder } from '../support/tinyBackbone';
import { tinyPairs, writeRandomModel } from '../support/tinyModels';

const workspace = isolatedFolder();
const where = { workspace, resources: join(workspace, 'resources') };
const pairs = tinyPairs(120);

/** `stopAt` sees each event of the run, and stops it by returning true. */
async function job(name, request, stopAt = (_event) => _event === undefined) {
  const controller = new AbortController();
  const events = [];
  const warnings = [];
  const emit = ({ type, event, level, message }) => {
    if (level === 'warning') warnings.push(message);
    if (type === 'run' && events.push(event) && stopAt(event)) controller.abort();
  };
  const result = await runJob(name, request, {
    ...where,
    runtime: { device: 'cpu', threads: 1 },
    emit,
    signal: controller.signal,
  });
  return { ...result, events, warnings };
}

function file(name, records) {
  writeFileSync(join(workspace, name), records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return { path: name };
}

const weightsOf = ({ adapter }) => readAdapterWeights(adapter.path);
const tiny = { backbone: './bart', learningRate: 0.01, width: 8 };
const requests = {
  fineTune: { ...tiny, file: file('few.jsonl', pairs.slice(0, 24)), epochs: 3, assess: false },
  metaTrain: { ...tiny, files: [{ path: 'few.jsonl' }], steps: 8, tasks: 1, shots: 2, innerSteps: 2 },
};

beforeAll(async () => {
  await writeRandomModel(join(workspace, 'bart'), 'bart');
  await writeRandomModel(join(workspace, 't5'), 't5');
});

describe.each(Object.entries(requests))('%s', (kind, request) => {
  let whole;
  beforeAll(async () => {
    whole = await job(kind, { ...request, name: 'whole' });
  });

  it('repeats with its seed, and differs with another', async () => {
    expect(weightsOf(await job(kind, { ...request, name: 'again' }))).toEqual(weightsOf(whole));
    expect(weightsOf(await job(kind, { ...request, name: 'other', seed: 2 }))).not.toEqual(weightsOf(whole));
  });

  it('resumes exactly, however often it is stopped', async () => {
    const atAnyStep = ({ type }) => type === 'step' || type === 'validation';
    let result = await job(kind, { ...request, name: `${kind}-resumed` }, atAnyStep);
    expect(result.run.status).toBe('stopped');
    expect(existsSync(join(workspace, '.lapa', 'adapters', `${kind}-resumed.safetensors`))).toBe(false);
    const events = [...result.events];
    while (result.run.status === 'stopped') {
      result = await job('resume', { id: result.run.id }, (event) => atAnyStep(event) && event.step % 3 === 0);
      events.push(...result.events);
    }
    const losses = (list) => list.filter(atAnyStep).map(({ type, step, loss }) => [type, step, loss]);
    expect(losses(events)).toEqual(losses(whole.events));
    expect(weightsOf(result)).toEqual(weightsOf(whole));
  });
});

describe('fine-tuning', () => {
  it('learns a style, and a child starts where its parent ended', async () => {
    const request = {
      file: file('many.jsonl', pairs.slice(20)),
      valid: file('valid.jsonl', pairs.slice(0, 20)),
      assess: false,
    };
    const parent = await job('fineTune', {
      ...request,
      name: 'parent',
      backbone: './bart',
      learningRate: 0.01,
      epochs: 12,
    });
    const {
      systems: [learned, copy],
    } = await job('compare', { adapters: ['parent'], file: request.valid, raw: true });
    expect(learned.bleu4).toBeGreaterThan(copy.bleu4 + 30);

    const child = await job('fineTune', { ...request, name: 'child', from: 'parent', epochs: 1 });
    expect(child.events.find(({ type }) => type === 'validation').loss).toBe(parent.validationLoss);
    expect(findAdapter(where, 'child').metadata).toMatchObject({
      parent: 'parent',
      data: { files: ['many.jsonl'], pairs: 100 },
    });
  });

  it('does not resume on pairs that have changed', async () => {
    const request = { ...requests.fineTune, name: 'edited', file: file('edited.jsonl', pairs.slice(0, 24)) };
    const { run } = await job('fineTune', request, ({ type }) => type === 'step');
    file('edited.jsonl', pairs.slice(1, 25));
    await expect(job('resume', { id: run.id })).rejects.toThrow('The pairs have changed');
  });

  it.each([
    [
      { from: 'parent', backbone: './t5', width: undefined },
      /parent was trained on .*bart, so it cannot be used with .\/t5/,
    ],
    [{ from: 'parent' }, /shape and encoding come from parent/],
    [{ epochs: 0 }, /Epochs must be a whole number/],
    [{ learningRate: -1 }, /above 0/],
    [{ file: file('one.jsonl', pairs.slice(0, 1)) }, /at least two different sources/],
    [{ valid: { path: 'few.jsonl' } }, /Every training source is also in few.jsonl/],
  ])('refuses %o', async (change, message) => {
    await expect(job('fineTune', { ...requests.fineTune, name: 'refused', ...change })).rejects.toThrow(message);
  });
});

describe('the start', () => {
  const { file: few } = requests.fineTune;
  const quick = {
    fineTune: { file: few, epochs: 1, batchSize: 24, assess: false },
    metaTrain: { files: [few], steps: 1, tasks: 1, shots: 1, innerSteps: 1 },
  };
  const atOnce = () => true;
  const metadataOf = ({ adapter }) => findAdapter(where, adapter.path).metadata;

  it('sets the default learning rates by what it trains', async () => {
    await job('fineTune', { ...quick.fineTune, name: 'full', backbone: './bart', trains: 'backbone' });
    const tuned = await job('fineTune', { ...quick.fineTune, name: 'full-tuned', from: 'full' });
    expect(metadataOf(tuned).settings.learningRate).toBe(3e-5);
    const { run } = await job('metaTrain', { ...quick.metaTrain, name: 'full-meta', from: 'full' }, atOnce);
    expect(readRunSettings(workspace, run.id).request).toMatchObject({ learningRate: 3e-5, innerLearningRate: 3e-5 });
  });

  it('is kept by a run, whatever becomes of the parent and whatever is shipped later', async () => {
    const shipped = (name) => join(where.resources, 'adapters', `${name}.safetensors`);
    onTestFinished(() => rmSync(where.resources, { recursive: true }));
    await job('fineTune', { ...quick.fineTune, ...tiny, name: 'general', out: shipped('general') });
    const whole = await job('fineTune', { ...quick.fineTune, name: 'unbroken' });
    const { run } = await job('fineTune', { ...quick.fineTune, name: 'orphan' }, atOnce);
    // As after a crash before the first checkpoint.
    rmSync(join(runFolder(workspace, run.id), 'checkpoint.safetensors'));
    cpSync(whole.adapter.path, shipped('general'));

    const resumed = await job('resume', { id: run.id });
    expect(weightsOf(resumed)).toEqual(weightsOf(whole));
    expect(metadataOf(resumed).parent).toBe('general');
    expect(readdirSync(runFolder(workspace, run.id)).sort()).toEqual(['events.jsonl', 'run.json']);
  });

  it('names a backbone in the workspace by its relative path, so that they can move together', async () => {
    const [before, after] = [join(workspace, 'before'), join(workspace, 'after')];
    cpSync(join(workspace, 'bart'), join(before, 'models', 'x'), { recursive: true });
    const { signal } = new AbortController();
    const train = (folder, fields) => runJob(
      'fineTune',
      { ...quick.fineTune, file: { path: join(workspace, few.path) }, ...fields },
      { ...where, workspace: folder, runtime: { device: 'cpu', threads: 1 }, emit() {}, signal },
    );
    await train(before, { name: 'inside', backbone: './models/x' });
    renameSync(before, after);
    expect(metadataOf(await train(after, { name: 'moved', from: 'inside' })).backbone.name).toBe('./models/x');
    expect(metadataOf(await train(after, { name: 'outside', backbone: '../bart' })).backbone.name).toBe(
      join(workspace, 'bart'),
    );
  });

  it.each(Object.keys(quick))('%s leaves out the pairs over its token limit before it begins', async (kind) => {
    // The tiny tokenizer spells unknown words letter by letter. The last pair is as long, but in known words.
    const long = [
      { source: 'xylophone '.repeat(60), target: 'we begin' },
      { source: 'we start', target: 'xylophone '.repeat(60) },
      { source: 'report '.repeat(90), target: 'the report' },
    ];
    const mixed = file('long.jsonl', [...pairs.slice(100, 104), ...long]);
    const request = { ...quick[kind], file: mixed, files: [mixed], valid: few, backbone: './t5', name: 'long' };
    const { events, warnings } = await job(kind, request, atOnce);
    expect(events[0]).toMatchObject({ type: 'started', trainPairs: 5 });
    expect(warnings).toEqual([expect.stringMatching(/^Left out 2 pairs over .* 512 tokens. The first starts "xylo/)]);
    file('long.jsonl', long.slice(0, 2));
    await expect(job(kind, request)).rejects.toThrow('Too few remain to train on.');
  });
});

describe('meta-training', () => {
  it('validates on a whole domain that it does not train on', async () => {
    const domains = file(
      'domains.jsonl',
      pairs.map((pair, index) => ({ ...pair, domain: `d${index % 6}` })),
    );
    const { events } = await job('metaTrain', { ...requests.metaTrain, name: 'domains', files: [domains], steps: 1 });
    expect(events[0]).toMatchObject({ type: 'started', trainPairs: 100, validPairs: 16 });
  });

  it.each([
    [1, 'cpu (int8, 1 thread)'],
    [2, 'cpu (float32, 1 thread)'],
  ])('of order %i says that it runs on %s', async (order, device) => {
    const request = { ...requests.metaTrain, name: `order-${order}`, order, innerOptimizer: 'sgd', steps: 1 };
    expect((await job('metaTrain', request)).events[0]).toMatchObject({ type: 'started', device });
  });

  it.each([
    [{ shots: 50 }, /A task needs 100 pairs/],
    [{ order: 2, innerOptimizer: 'adamw' }, /needs sgd/],
  ])('refuses %o', async (change, message) => {
    await expect(job('metaTrain', { ...requests.metaTrain, name: 'refused', ...change })).rejects.toThrow(message);
  });
});

describe('the verdict', () => {
  const scores = (name, ibleu) => ({ name, ibleu, bleu4: 0, selfBleu: 0, copyRate: 0 });
  const facts = {
    adapter: scores('mine', 70),
    parent: scores('general', 20),
    copy: scores('copy', 40),
    rejectedTargets: { rejected: 0, checked: 28 },
  };

  it.each([
    [
      10,
      [
        [5, 60],
        [2, 40],
      ],
      'better',
    ],
    [
      10,
      [
        [5, 60],
        [-2, 40],
      ],
      'unclear',
    ],
    [
      10,
      [
        [5, 60],
        [-9, -1],
      ],
      'worse',
    ],
    [
      1,
      [
        [50, 50],
        [30, 30],
      ],
      'unclear',
    ],
  ])('on %i pairs with gains of %j is %s', (heldOutPairs, gains, outcome) => {
    const verdict = verdictOf({ ...facts, heldOutPairs }, gains);
    expect(verdict.outcome).toBe(outcome);
    expect(verdict.summary).toContain('is 70, against 20 for general and 40 for leaving the text alone');
  });
});
