import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { build } from '../../esbuild';
import { Worker } from '../../src/extension/jobs/worker';

const folder = mkdtempSync(join(tmpdir(), 'lapa-worker-'));
const script = join(folder, 'worker.js');
const SOURCE = `
  import { existsSync, writeFileSync } from 'node:fs';
  import { serve } from './src/worker/serve';
  serve(async (name, request, { emit, signal }) => {
    if (request.leaveOnce && !existsSync(request.leaveOnce)) {
      writeFileSync(request.leaveOnce, '');
      process.exit(0);
    }
    emit({ type: 'log', message: String(process.pid) });
    if (request.wait) await new Promise((resolve) => signal.addEventListener('abort', resolve));
    return process.pid;
  }, 60_000);
`;

beforeAll(() =>
  build('worker', { entryPoints: undefined, stdin: { contents: SOURCE, resolveDir: '.' }, outfile: script }),
);
afterAll(() => rmSync(folder, { recursive: true }));

function createWorker(path = script) {
  const log = [];
  const worker = new Worker({ script: path, args: [], variables: () => process.env, log: (line) => log.push(line) });
  onTestFinished(() => worker.stop());
  const run = (request = {}, emit = () => {}) =>
    worker.run('doctor', request, { emit, signal: new AbortController().signal });
  return { worker, run, log };
}

test('it starts with the first job and serves the next too', async () => {
  const { run, log } = createWorker();
  expect(log).toEqual([]);
  expect(await run()).toBe(await run());
});

test('a killed worker is one clear error, and the next job gets a new one', async () => {
  const { run } = createWorker();
  const first = await run();
  await expect(run({ wait: true }, () => process.kill(first, 'SIGKILL'))).rejects.toMatchObject({
    code: 'engine',
    message: expect.stringMatching(/^LAPA's worker process .*The next command starts a new one\.$/),
  });
  expect(await run()).not.toBe(first);
});

test('a job that meets a worker on its way out is sent again', async () => {
  const { run, log } = createWorker();
  expect(await run({ leaveOnce: join(folder, 'left') })).toBeTypeOf('number');
  expect(log.filter((line) => line.startsWith('Started'))).toHaveLength(2);
});

test('stopping cancels the job and leaves no process', async () => {
  const { worker, run } = createWorker();
  const pid = await run();
  await expect(run({ wait: true }, () => worker.stop())).rejects.toMatchObject({ code: 'cancelled' });
  expect(() => process.kill(pid, 0)).toThrow();
});

test('a worker that cannot load says so, with the cause in the log', async () => {
  const { run, log } = createWorker(join(folder, 'missing.js'));
  await expect(run()).rejects.toThrow('stopped with exit code 1');
  await expect.poll(() => log.join('\n')).toContain('Cannot find module');
});
