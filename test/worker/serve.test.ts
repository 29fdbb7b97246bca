import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LapaError } from '../../src/protocol/errors';
import { bundle, failureOf, newFolder } from '../faults/processes';
import { startWorker } from './host';

const script = bundle('test/worker/fakeWorker.ts');
const environment = { workspace: 'here', resources: 'there', runtime: { threads: 1 } };
const start = (idleMs = 600_000) => startWorker([script, String(idleMs)], environment);

test('jobs run one at a time in order of arrival, each with its own events', async () => {
  const { ask } = start();
  const log = [];
  const jobs = [100, 0, 20].map((waitMs, id) =>
    ask('doctor', { id, waitMs }, { emit: ({ message }) => log.push(`${id}: ${message}`) }),
  );
  expect((await Promise.all(jobs))[1]).toEqual({ name: 'doctor', id: 1, stopped: false, environment });
  expect(log).toEqual([0, 1, 2].flatMap((id) => [`${id}: began ${id}`, `${id}: ended ${id}`]));
});

test('errors keep their kind across the wire, and the worker goes on', async () => {
  const { ask } = start();
  const clear = await failureOf(() => ask('pairs', { fails: 'clearly' }));
  expect(clear).toBeInstanceOf(LapaError);
  expect(clear).toMatchObject({ code: 'ambiguous-columns', message: 'Which?', details: { columns: ['a', 'b'] } });
  const bug = await failureOf(() => ask('pairs', { fails: true }));
  expect(bug).not.toBeInstanceOf(LapaError);
  expect([bug.message, bug.stack]).toEqual(['A bug.', expect.stringContaining('fakeWorker.js')]);
  expect(await ask('pairs', { id: 1 })).toMatchObject({ id: 1 });
});

test('a cancelled job that waits never begins, and one that runs gives its own answer', async () => {
  const { ask } = start();
  const [first, second] = [new AbortController(), new AbortController()];
  const log = [];
  let emit;
  const began = new Promise((resolve) => (emit = ({ message }) => resolve(log.push(message))));
  const running = ask('fineTune', { id: 1, untilStopped: true }, { signal: first.signal, emit });
  const waiting = ask('fineTune', { id: 2 }, { signal: second.signal, emit });
  await began;
  second.abort();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled' });
  await expect(ask('fineTune', { id: 3 }, { signal: second.signal, emit })).rejects.toMatchObject({
    code: 'cancelled',
  });
  first.abort();
  expect(await running).toMatchObject({ stopped: true });
  expect(log).toEqual(['began 1', 'ended 1']);
});

test('it exits when idle, but not during a job', async () => {
  const { ask, ended } = start(100);
  const jobs = [500, 500].map((waitMs) => ask('doctor', { waitMs }));
  expect(await Promise.all(jobs)).toMatchObject([{ stopped: false }, { stopped: false }]);
  expect((await ended).code).toBe(0);
});

test('when its parent goes, the job finishes saving first', async () => {
  const { ask, child, ended } = start();
  const checkpoint = join(newFolder(), 'checkpoint');
  const vanish = () => [child.stdout.destroy(), child.stderr.destroy(), child.disconnect()];
  await failureOf(() => ask('fineTune', { untilStopped: true, checkpoint }, { emit: vanish }));
  expect((await ended).code).toBe(0);
  expect(readFileSync(checkpoint, 'utf8')).toBe('saved');
});

test('a parent that goes during start-up leaves no process behind', async () => {
  const { child, ended } = start();
  child.disconnect();
  expect((await ended).code).toBe(0);
});

test('killing it rejects the job', async () => {
  const { ask, child } = start();
  await expect(ask('fineTune', { untilStopped: true }, { emit: () => child.kill('SIGKILL') })).rejects.toThrow();
});
