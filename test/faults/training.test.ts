import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { writeSafetensors } from '../../src/weights/safetensors';
import { previousVersions } from '../../src/workspace/adapterHistory';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import { adapterPath } from '../../src/workspace/adapters';
import { listRuns, requestStop } from '../../src/workspace/runs';
import { tinyPairs, writeRandomModel } from '../support/tinyModels';
import { fakeHub } from '../weights/fakeHub';
import { filesUnder, newFolder } from './processes';
import { errorOf, installProduct, outputOf } from './product';

const { newWorkspace } = await installProduct();
const pathOf = ({ path }, name) => adapterPath({ workspace: path }, name);
const brokenDisk = (folder, code, afterBytes) => ({
  env: { BROKEN_DISK: JSON.stringify({ folder, code, afterBytes }) },
});

describe('a failure gives one clear line, and leaves the adapter as it was', () => {
  const workspace = newWorkspace([...tinyPairs(19), { source: 'we can stop', target: '' }]);
  const { lapa, train, path } = workspace;
  let good;

  beforeAll(async () => {
    outputOf(await train('--name good --epochs 1'));
    good = readFileSync(pathOf(workspace, 'good'));
  });

  function expectFailure(result, message) {
    expect(errorOf(result)).toMatch(message);
    expect(result.stdout).toBe('');
    expect(readFileSync(pathOf(workspace, 'good')).equals(good)).toBe(true);
    expect(filesUnder(path).filter((file) => /\.(tmp|lock)$/.test(file))).toEqual([]);
  }

  test('a missing file', async () => {
    expectFailure(await lapa('fine-tune absent.csv --name good'), /absent.csv does not exist/);
  });

  test('a file with no usable pair', async () => {
    writeFileSync(join(path, 'empty.csv'), 'source,target\nWe start the pump.,\n');
    expectFailure(await lapa('fine-tune empty.csv --name good'), /empty.csv has no usable pair/);
  });

  test('a failed download', async () => {
    const hub = await fakeHub({ 'config.json': Buffer.from('{}') });
    hub.intercept = (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Sign in');
    const env = { HF_ENDPOINT: hub.url, HF_HUB_OFFLINE: undefined };
    const result = await lapa('fine-tune pairs.jsonl --name good', { env });
    expectFailure(result, /Cannot download google\/flan-t5-base: a web page came/);
    expect(result.stderr).toContain('(993 MB)');
  });

  test('a diverging run, whose bad row is reported too', async () => {
    const result = await train('--name good --lr 1000');
    expectFailure(result, /diverged/);
    expect(result.stderr).toContain('pairs.jsonl:20: empty target');
    expect(listRuns(path)[0]).toMatchObject({ status: 'failed', problem: errorOf(result) });
  });

  test('a read-only workspace, before any training', async () => {
    const result = await train('--name good', brokenDisk(path, 'EROFS'));
    expectFailure(result, /Cannot write .*: the disk is read-only/);
    expect(result.stderr).not.toContain('validation loss');
  });

  test('a destination that cannot be written, before any training', async () => {
    const result = await train('--name good --out pairs.jsonl/good.safetensors');
    expectFailure(result, /Cannot write .*pairs.jsonl/);
    expect(result.stderr).not.toContain('validation loss');
  });

  test.each([0, 1000, 100_000])('a disk that fills after %d bytes', async (bytes) => {
    expectFailure(await train('--name good --epochs 5', brokenDisk(path, 'ENOSPC', bytes)), /the disk is full/);
    expect(listRuns(path).map(({ status }) => status)).not.toContain('unreadable');
  });

  test('a full model cache', async () => {
    const { env } = brokenDisk(join(path, 'cache'), 'ENOSPC', 1000);
    const result = await train('--name good --precision int8', { env: { ...env, HF_HOME: join(path, 'cache') } });
    expectFailure(result, /the disk is full/);
  });

  test('a disk that fills as the adapter is written, after which the run can be finished', async () => {
    const full = brokenDisk(join(path, '.lapa', 'adapters'), 'ENOSPC', 1000);
    expectFailure(await train('--name other --epochs 1', full), /other.safetensors: the disk is full/);
    outputOf(await lapa(`resume ${listRuns(path)[0].id} --threads 1`));
    expect(workspace.weightsOf('other')).toEqual(workspace.weightsOf('good'));
  });

  test('the wrong backbone, by name', async () => {
    const other = await writeRandomModel(join(newFolder(), 'tiny-t5'), 't5');
    const result = await lapa(['fine-tune', 'pairs.jsonl', '--name', 'good', '--from', 'good', '--backbone', other]);
    expectFailure(result, /trained on .*tiny-bart.* cannot be used with .*tiny-t5/);
  });

  test.each([
    [/is truncated/, (file) => (writeFileSync(file, good), truncateSync(file, good.length - 100))],
    [/is not a LAPA adapter/, (file) => writeSafetensors(file, new Map(), { format: 'pt' })],
    [/newer version of LAPA/, (file) => writeSafetensors(file, new Map(), { lapa: '{"format":2}' })],
  ])('an adapter file that %s', async (message, write) => {
    await write(pathOf(workspace, 'bad'));
    for (const args of ['paraphrase we can stop --adapter bad', 'fine-tune pairs.jsonl --name good --from bad']) {
      expectFailure(await lapa(args), message);
    }
    expect(await lapa('adapters')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\ngood /),
      stderr: expect.stringMatching(message),
    });
  });
});

test('without the native library, its absence is named and the rest works', async () => {
  const { lapa, train } = (await installProduct({ native: false })).newWorkspace();
  expect(errorOf(await train('--name mine'))).toMatch(/ONNX Runtime/);
  expect(outputOf(await lapa('pairs pairs.jsonl'))).toMatch(/40 pairs/);
});

describe('an interrupted run', () => {
  // Long enough to be caught in the act.
  const FLAGS = '--name mine --epochs 6 --batch-size 1';
  const reference = newWorkspace();
  beforeAll(async () => outputOf(await reference.train(FLAGS)));

  async function interrupt(workspace, how) {
    const { child, ended } = workspace.startTraining(FLAGS);
    const run = await vi.waitUntil(() => listRuns(workspace.path).find(({ step }) => step > 0), {
      timeout: 60_000,
      interval: 10,
    });
    await how(child, run);
    return { id: run.id, result: await ended };
  }

  // Windows ends a process at once on any signal that another process sends.
  const signals =
    process.platform === 'win32'
      ? []
      : [
          ['Ctrl-C, even when a wrapper repeats it', (child) => child.kill('SIGINT') && child.kill('SIGINT')],
          ["a scheduler's SIGTERM", (child) => child.kill('SIGTERM')],
        ];
  test.each([
    ...signals,
    ['a request from another process', (_child, run, workspace) => requestStop(workspace.path, run.id)],
  ])('after %s, resumes to the very same adapter', async (_how, how) => {
    const workspace = newWorkspace();
    const { id, result } = await interrupt(workspace, (child, run) => how(child, run, workspace));
    expect(errorOf(result)).toMatch(new RegExp(`^Stopped at step [1-9]\\d*\\. Continue with: lapa resume ${id}$`));
    expect(errorOf(await workspace.lapa(`stop ${id}`))).toMatch(/is not running/);
    const resumed = await workspace.lapa(`resume ${id} --threads 1`);
    expect([resumed.code, resumed.stderr]).toEqual([0, expect.stringMatching(/from step [1-9]/)]);
    expect(workspace.weightsOf('mine')).toEqual(reference.weightsOf('mine'));
    expect(errorOf(await workspace.lapa(`resume ${id}`))).toMatch(/has finished/);
  });

  test('refuses to resume on changed pairs, and resumes once they are back', async () => {
    const workspace = newWorkspace();
    const file = join(workspace.path, 'pairs.jsonl');
    const pairs = readFileSync(file, 'utf8');
    const { id } = await interrupt(workspace, (_child, run) => requestStop(workspace.path, run.id));
    writeFileSync(file, pairs.replace('pump', 'valve'));
    expect(errorOf(await workspace.lapa(`resume ${id}`))).toMatch(/pairs have changed/);
    writeFileSync(file, pairs);
    outputOf(await workspace.lapa(`resume ${id} --threads 1`));
    expect(workspace.weightsOf('mine')).toEqual(reference.weightsOf('mine'));
  });
});

test('two trainings at once under one name both keep their result', async () => {
  const [together, apart] = [newWorkspace(), newWorkspace()];
  const trainBoth = (workspace, name) =>
    Promise.all(
      [1, 2].map(async (seed) => outputOf(await workspace.train(`--name ${name(seed)} --seed ${seed} --epochs 2`))),
    );
  await trainBoth(together, () => 'same');
  await trainBoth(apart, (seed) => `seed-${seed}`);

  expect(listRuns(together.path).map(({ status }) => status)).toEqual(['finished', 'finished']);
  const path = pathOf(together, 'same');
  const kept = [path, ...previousVersions(path)].map(readAdapterWeights);
  for (const seed of [1, 2]) expect(kept).toContainEqual(apart.weightsOf(`seed-${seed}`));
  outputOf(await together.lapa('adapters restore same'));
  expect(together.weightsOf('same')).toEqual(kept[1]);
});
