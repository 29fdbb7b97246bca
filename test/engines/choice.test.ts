import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, test, vi } from 'vitest';
import { chooseDevice } from '../../src/engines/gpu/choose';
import { GuardedGpu } from '../../src/engines/gpu/failures';
import { ProviderRecord } from '../../src/engines/gpu/record';
import { runTrial } from '../../src/engines/gpu/trial';
import { defaultThreads } from '../../src/engines/threads';
import { cpuEngine, isolatedFolder } from '../support/tinyBackbone';

const folder = isolatedFolder();
const FAST = { gpu: 10, cpu: 100 };

function fakeEngine(device, run = async () => ({ ranOn: device })) {
  return { device, compile: async () => ({ run, dispose: async () => {} }) };
}

function candidate(name, result, cache = mkdtempSync(join(folder, 'cache-'))) {
  const record = new ProviderRecord(cache, name, []);
  return { name, cache, engine: fakeEngine(name), record, trial: vi.fn(async () => result) };
}

function age(record, days) {
  const then = new Date(Date.now() - days * 24 * 3600 * 1000);
  for (const name of readdirSync(record.folder)) utimesSync(join(record.folder, name), then, then);
}

const cpu = { ...fakeEngine('cpu'), exactDevice: 'exact cpu' };
const automatic = async (...candidates) => (await chooseDevice(candidates, 'training', cpu)).engine.device;

describe('auto', () => {
  test('takes the fastest GPU that works, and says why', async () => {
    const candidates = [
      candidate('cuda', { failure: 'no driver' }),
      candidate('dml', { ...FAST, gpu: 50 }),
      candidate('webgpu', FAST),
    ];
    const { engine, reasons } = await chooseDevice(candidates, 'training', cpu);
    expect(engine.device).toBe('webgpu');
    expect(reasons).toEqual([
      'cuda cannot be used: no driver.',
      "dml matches the CPU's results. For a trial step of training it took 50.0 ms, and the CPU 100.0 ms.",
      "webgpu matches the CPU's results. For a trial step of training it took 10.0 ms, and the CPU 100.0 ms.",
      'Using webgpu for training: it is the fastest.',
    ]);
  });

  test.each([{ failure: 'wrong' }, { ...FAST, gpu: 95 }])('keeps the CPU after %j', async (result) => {
    expect(await automatic(candidate('webgpu', result))).toBe('cpu');
  });

  test('tries a GPU once for each workload, and again after a month', async () => {
    const gpu = candidate('webgpu', FAST);
    expect([await automatic(gpu), await automatic(gpu)]).toEqual(['webgpu', 'webgpu']);
    expect(gpu.trial).toHaveBeenCalledTimes(1);
    await chooseDevice([gpu], 'decoding', cpu);
    expect(gpu.trial).toHaveBeenCalledTimes(2);
    age(gpu.record, 31);
    await automatic(gpu);
    expect(gpu.trial).toHaveBeenCalledTimes(3);
  });

  test('reads a stored trial of version 1, and not for another machine', () => {
    const { record, cache } = candidate('webgpu', FAST);
    mkdirSync(record.folder);
    copyFileSync(join(__dirname, 'fixtures', 'trial-v1.json'), join(record.folder, 'training.json'));
    age(record, 0);
    expect(record.result('training')).toEqual({ gpu: 12.5, cpu: 180 });
    expect(new ProviderRecord(cache, 'webgpu', ['another']).result('training')).toBeUndefined();
  });

  test.each(['{"version":1,"res', '{"version":2,"result":{"failure":"x"}}'])('tries again over %s', async (text) => {
    const gpu = candidate('webgpu', FAST);
    mkdirSync(gpu.record.folder);
    writeFileSync(join(gpu.record.folder, 'training.json'), text);
    expect(await automatic(gpu)).toBe('webgpu');
  });

  test('works where the cache cannot be written', async () => {
    writeFileSync(join(folder, 'file'), '');
    expect(await automatic(candidate('webgpu', FAST, join(folder, 'file')))).toBe('webgpu');
  });
});

describe('a GPU that was asked for', () => {
  test('is taken even when slow', async () => {
    expect((await chooseDevice([candidate('webgpu', { ...FAST, gpu: 900 })], 'training')).engine.device).toBe('webgpu');
  });

  test('is tried afresh after a failure, which is explained', async () => {
    const gpu = candidate('webgpu', { failure: 'no driver' });
    await automatic(gpu);
    await expect(chooseDevice([gpu], 'training')).rejects.toMatchObject({
      code: 'engine',
      message: 'webgpu cannot be used: no driver. Set the device to auto or cpu.',
    });
    expect(gpu.trial).toHaveBeenCalledTimes(2);
  });
});

describe('a process that ends while a driver works', () => {
  const bundle = join(folder, 'record.js');
  buildSync({ entryPoints: ['src/engines/gpu/record.ts'], bundle: true, platform: 'node', outfile: bundle });

  async function endedBy(ending) {
    const gpu = candidate('webgpu', FAST);
    const script = `new (require(process.argv[1]).ProviderRecord)(process.argv[2], 'webgpu', [])
      .watch(() => { ${ending}; return new Promise((resolve) => setTimeout(resolve, 60000)); })`;
    const [, signal] = await once(spawn(process.execPath, ['-e', script, bundle, gpu.cache]), 'exit');
    return { gpu, signal };
  }
  const CRASH = "process.kill(process.pid, 'SIGKILL')";

  test('by a crash rules the provider out for a day', async () => {
    const { gpu } = await endedBy(CRASH);
    expect((await chooseDevice([gpu], 'training', cpu)).reasons[0]).toMatch(/^webgpu cannot be used: it crashed/);
    expect(gpu.trial).not.toHaveBeenCalled();
    age(gpu.record, 2);
    expect(await automatic(gpu)).toBe('webgpu');
  });

  test('by a crash is forgotten once the provider is asked for', async () => {
    const { gpu } = await endedBy(CRASH);
    await chooseDevice([gpu], 'training');
    expect(await automatic(gpu)).toBe('webgpu');
  });

  test('by exiting counts for nothing', async () => {
    expect(await automatic((await endedBy('process.exit()')).gpu)).toBe('webgpu');
  });

  // On Windows a process cannot send itself a signal that it can hear.
  test.skipIf(process.platform === 'win32')('by Ctrl-C still ends, and counts for nothing', async () => {
    const { gpu, signal } = await endedBy("process.kill(process.pid, 'SIGINT')");
    expect(signal).toBe('SIGINT');
    expect(await automatic(gpu)).toBe('webgpu');
  });
});

describe('a GPU that fails on a real model', () => {
  const outOfMemory = async () => Promise.reject(new Error('Out of memory.\n  at Allocate'));
  const failing = { compiling: { device: 'webgpu', compile: outOfMemory }, running: fakeEngine('webgpu', outOfMemory) };
  const run = async (engine) => (await engine.compile({})).run({});

  test.each(Object.keys(failing))('while %s leaves the work to the CPU, or is explained', async (stage) => {
    const engine = new GuardedGpu(failing[stage], (work) => work(), cpu);
    expect([await run(engine), await run(engine)]).toEqual([{ ranOn: 'cpu' }, { ranOn: 'cpu' }]);
    expect(engine.device).toBe('cpu, since the GPU failed: Out of memory');
    expect(engine.exactDevice).toBe('exact cpu, since the GPU failed: Out of memory');
    await expect(run(new GuardedGpu(failing[stage], (work) => work()))).rejects.toMatchObject({
      code: 'engine',
      message: 'webgpu failed: Out of memory. Try the CPU.',
    });
  });
});

describe('a trial', async () => {
  const real = await cpuEngine();

  /** The CPU in a GPU's place, with something done to each result. */
  const altered = (alter) => ({
    async compile(outputs, options) {
      const program = await real.compile(outputs, options);
      return { ...program, run: async (feeds) => alter(await program.run(feeds)) };
    },
  });

  test('of training passes a device that is right', async () => {
    expect(await runTrial(real, await cpuEngine('int8'), 'training', true)).toMatchObject({ gpu: expect.any(Number) });
  });

  test('gives up on a software driver before it builds a model', async () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
    const slow = { compile: vi.fn(fakeEngine('webgpu', async () => (now += 500)).compile) };
    expect(await runTrial(slow, real, 'training', false)).toEqual({ failure: 'it is as slow as a software driver' });
    expect(slow.compile).toHaveBeenCalledTimes(1);
    clock.mockRestore();
  });

  test.each([NaN, 5])('refuses a device that gives %d for one number', async (wrong) => {
    const device = altered((results) => {
      if (results.likeliest) results.likeliest.data[0] = wrong;
      return results;
    });
    expect(await runTrial(device, real, 'decoding', true)).toEqual({ failure: expect.stringMatching('differ') });
  });
});

test.each([[1, 1, 1], [2, 1, 2], [2, 2, 2], [8, 2, 4], [6, 1, 6], [64, 2, 8]])(
  '%i logical processors with %i to a core give %i threads',
  (logical, perCore, threads) => expect(defaultThreads(logical, perCore)).toBe(threads),
);
