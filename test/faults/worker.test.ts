import { constants, getPriority } from 'node:os';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOW_PRIORITY_ARGUMENT } from '../../src/protocol/jobs';
import { listAdapters } from '../../src/workspace/adapters';
import { listRuns, readRunEvents } from '../../src/workspace/runs';
import { bundle, startNode } from './processes';
import { installProduct, outputOf } from './product';

const { worker, resources, environment, request, newWorkspace } = await installProduct();

test('killed at 50 random moments, it never damages an adapter, and each run resumes to the same one', async () => {
  const workspace = newWorkspace();
  const training = request({ name: 'mine', epochs: 2 });
  let events = 0;
  await workspace.startWorker().ask('fineTune', training, { emit: () => events++ });
  const reference = workspace.weightsOf('mine');
  const unfinished = () => listRuns(workspace.path).find(({ status }) => status !== 'finished');
  const carryOn = ({ ask }, options) => {
    const run = unfinished();
    return run ? ask('resume', { id: run.id }, options) : ask('fineTune', training, options);
  };

  // A stop just before the kill aims it at the checkpoint, and the last events aim it at the adapter.
  const moment = fc.record({
    after: fc.oneof(fc.integer({ min: 1, max: events }), fc.constant(events - 1)),
    delayMs: fc.nat(25),
    stopFirst: fc.boolean(),
  });
  const seen = new Set();
  for (const { after, delayMs, stopFirst } of fc.sample(fc.noBias(moment), { seed: 9, numRuns: 50 })) {
    const victim = workspace.startWorker();
    const kill = () => victim.child.kill('SIGKILL');
    const stop = new AbortController();
    let count = 0;
    const emit = () => {
      if (++count !== after) return;
      if (stopFirst) stop.abort();
      setTimeout(kill, delayMs);
    };
    await carryOn(victim, { emit, signal: stop.signal }).catch((error) => {
      if (!victim.child.killed && error.code !== 'cancelled') throw error;
    });
    kill();
    await victim.ended;

    for (const { id, status } of listRuns(workspace.path)) {
      expect(['finished', 'stopped', 'interrupted']).toContain(status);
      expect(() => readRunEvents(workspace.path, id)).not.toThrow();
      seen.add(status);
    }
    expect(workspace.weightsOf('mine')).toEqual(reference);
  }

  await carryOn(workspace.startWorker());
  expect(seen).toContain('interrupted');
  expect(unfinished()).toBeUndefined();
  expect(listAdapters({ workspace: workspace.path, resources })).toMatchObject([{ name: 'mine', metadata: {} }]);
  expect(workspace.weightsOf('mine')).toEqual(reference);
}, 400_000);

test('when its window dies mid-run, it leaves a run to resume and no process', async () => {
  const { path, lapa } = newWorkspace();
  const job = {
    worker,
    request: request({ name: 'mine', epochs: 6, batchSize: 1 }),
    environment: { workspace: path, resources, runtime: { threads: 1 } },
  };
  const { stderr } = await startNode([bundle('test/faults/window.ts'), JSON.stringify(job)], { env: environment })
    .ended;
  const [run] = listRuns(path);
  // On Windows, Node's children die with it.
  expect([stderr, run.status]).toEqual(['', process.platform === 'win32' ? 'interrupted' : 'stopped']);
  expect(outputOf(await lapa(`resume ${run.id} --threads 1`))).toMatch(/^Saved /);
});

test("an adapter's output is the same after a restart, and after switching to another and back", async () => {
  const workspace = newWorkspace();
  const outputsOf = async ({ ask }, adapter) => {
    const { systems } = await ask('compare', {
      adapters: [adapter],
      file: { path: 'pairs.jsonl' },
      raw: true,
      limit: 4,
    });
    return systems[0].outputs;
  };
  const first = workspace.startWorker();
  await first.ask('fineTune', request({ name: 'a', epochs: 10, learningRate: 0.01 }));
  const a = await outputsOf(first, 'a');
  await first.ask('fineTune', request({ name: 'b', epochs: 1 }));
  expect(await outputsOf(first, 'b')).not.toEqual(a);
  expect(await outputsOf(first, 'a')).toEqual(a);
  expect(await outputsOf(workspace.startWorker(), 'a')).toEqual(a);

  await first.ask('fineTune', request({ name: 'a', epochs: 1 }));
  expect(await outputsOf(first, 'a')).toEqual(await outputsOf(first, 'b'));
});

test('a training worker runs at low priority', async () => {
  const { ask, child } = newWorkspace().startWorker(LOW_PRIORITY_ARGUMENT);
  expect(await ask('modelStatus', { models: [{ name: 'facebook/bart-base' }] })).toMatchObject([{ installed: false }]);
  expect(getPriority(child.pid)).toBeGreaterThanOrEqual(constants.priority.PRIORITY_BELOW_NORMAL);
});
