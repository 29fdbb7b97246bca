import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { previousVersions } from '../../src/workspace/adapterHistory';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import { adapterPath, saveAdapter } from '../../src/workspace/adapters';
import { createRun, listRuns, readRunEvents, reopenRun, requestStop, runsFolder } from '../../src/workspace/runs';
import { bundle, filesUnder, newFolder, ROOT, startNode } from '../faults/processes';
import { METADATA, sampleWeights, STARTED, stepEvent } from './sample';

let workspace;
beforeEach(() => void (workspace = newFolder()));

function newRun(...events) {
  const run = createRun(workspace, { kind: 'fine-tune', name: 'mine', request: { epochs: 2 } });
  for (const event of events) run.append(event);
  return run;
}
const logOf = (run) => join(run.folder, 'events.jsonl');
const statusOf = (run) => listRuns(workspace).find(({ id }) => id === run.id).status;

test('a run of format 1 still opens', () => {
  cpSync(join(import.meta.dirname, 'fixtures/run-1'), join(runsFolder(workspace), 'old'), { recursive: true });
  expect(listRuns(workspace)).toMatchObject([{ id: 'old', name: 'mine', status: 'stopped', step: 1, totalSteps: 10 }]);
  expect(readRunEvents(workspace, 'old').events).toEqual([STARTED, stepEvent(1), { type: 'stopped', step: 1 }]);
  const run = reopenRun(workspace, 'old');
  expect(run.request).toEqual({ epochs: 2 });
  expect(run.loadCheckpoint()).toEqual({ weights: sampleWeights(), state: { step: 1 } });
});

test('the status follows the life of a run', () => {
  let run = newRun(STARTED, stepEvent(1));
  expect(run.summary()).toMatchObject({ status: 'running', step: 1, totalSteps: 10 });
  expect(() => reopenRun(workspace, run.id)).toThrow(/is still running/);
  run.close();
  expect(statusOf(run)).toBe('interrupted');
  for (const end of [
    { type: 'stopped', step: 1 },
    { type: 'failed', message: 'Why.' },
    { type: 'finished', adapterPath: 'a' },
  ]) {
    run = reopenRun(workspace, run.id);
    expect(statusOf(run)).toBe('running');
    run.append(end);
    expect(run.summary()).toMatchObject({ status: end.type, step: 1 });
    expect(run.summary().problem).toBe(end.message);
  }
  expect(() => reopenRun(workspace, run.id)).toThrow(/has finished/);
});

test.each(['absent', '..', '../runs', ''])('%j is no run', (id) => {
  newRun();
  expect(() => reopenRun(workspace, id)).toThrow(/There is no run/);
});

test('a request to stop reaches the holder, and does not outlive it', () => {
  const run = newRun(STARTED);
  expect(run.stopRequested()).toBe(false);
  requestStop(workspace, run.id);
  expect(run.stopRequested()).toBe(true);
  run.close();
  expect(() => requestStop(workspace, run.id)).toThrow(/is not running/);
  expect(reopenRun(workspace, run.id).stopRequested()).toBe(false);
});

test('a checkpoint replaces the last, and git sees nothing', async () => {
  const run = newRun(STARTED);
  expect(run.loadCheckpoint()).toBeUndefined();
  for (const step of [1, 2]) await run.saveCheckpoint(sampleWeights(step), { step });
  expect(run.loadCheckpoint()).toEqual({ weights: sampleWeights(2), state: { step: 2 } });
  execFileSync('git', ['init', '-q'], { cwd: workspace });
  expect(execFileSync('git', ['status', '--porcelain'], { cwd: workspace, encoding: 'utf8' })).toBe('');
  run.removeCheckpoint();
  expect(run.loadCheckpoint()).toBeUndefined();
});

test('a run that is deleted while it trains says so', () => {
  const run = newRun(STARTED);
  rmSync(run.folder, { recursive: true });
  expect(() => run.append(stepEvent(1))).toThrow(/was deleted/);
});

describe('the log', () => {
  const samples = (step, text) => ({ type: 'samples', step, samples: [{ source: text, target: '🎉\n', rewrite: '' }] });

  test('cut at any byte, it gives whole events once each, and can be added to', () => {
    const events = [STARTED, samples(1, 'Café'), stepEvent(2)];
    const run = newRun(...events);
    const whole = readFileSync(logOf(run));
    for (let length = 0; length <= whole.length; length++) {
      writeFileSync(logOf(run), whole.subarray(0, length));
      const kept = events.slice(0, whole.subarray(0, length).filter((byte) => byte === 10).length);
      const { events: first, nextByte } = readRunEvents(workspace, run.id);
      expect([first, statusOf(run)]).toEqual([kept, 'running']);
      run.append(stepEvent(3));
      expect(readRunEvents(workspace, run.id, nextByte).events).toEqual([stepEvent(3)]);
    }
  });

  test('a summary is right whatever the length of the lines', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(60_000), { maxLength: 4 }), (lengths) => {
        const failure = { type: 'failed', message: 'é'.repeat(lengths[0] ?? 0) };
        const run = newRun(
          failure,
          STARTED,
          ...lengths.map((length, index) => samples(index + 1, 'é'.repeat(length))),
          failure,
        );
        expect(run.summary()).toMatchObject({ status: 'failed', step: lengths.length, totalSteps: 10 });
      }),
      { seed: 4, numRuns: 20 },
    );
  });

  test('listing reads only its ends', () => {
    const run = newRun(STARTED);
    appendFileSync(logOf(run), 'not read by the listing\n'.repeat(10_000));
    for (let step = 1; step <= 300; step++) run.append(stepEvent(step));
    expect(run.summary()).toMatchObject({ status: 'running', step: 300, totalSteps: 10 });
    expect(() => readRunEvents(workspace, run.id)).toThrow(/events.jsonl is damaged/);
  });

  test('a number that is not finite never enters it', () => {
    const run = newRun(STARTED);
    expect(() => run.append({ ...stepEvent(1), loss: NaN })).toThrow(/diverged: its loss became NaN/);
    expect(readRunEvents(workspace, run.id).events).toEqual([STARTED]);
  });
});

test.each([
  ['events.jsonl', '{"type":"step"}\n', /events.jsonl is damaged/],
  ['run.json', '{"format":1,', /run.json is damaged/],
  ['run.json', '{"format":2}', /newer version/],
])('a run with %s of %s is named, and the rest are listed', (file, content, message) => {
  const [good, bad] = [newRun(STARTED), newRun(STARTED)];
  bad.close();
  writeFileSync(join(bad.folder, file), content);
  mkdirSync(join(runsFolder(workspace), 'never-began'));
  expect(listRuns(workspace)).toHaveLength(2);
  expect([statusOf(good), statusOf(bad)]).toEqual(['running', 'unreadable']);
  expect(bad.summary().problem).toMatch(message);
  expect(() => reopenRun(workspace, bad.id)).toThrow(message);
});

describe('a writer that is cut short', () => {
  const script = bundle('test/workspace/busyWriter.ts');
  let id;
  beforeEach(async () => {
    ({ id } = newRun(STARTED, { type: 'stopped', step: 0 }));
    await saveAdapter(
      adapterPath({ workspace }, 'busy'),
      new Map([['w', { shape: [1], data: Float32Array.of(0) }]]),
      METADATA,
    );
  });

  function expectIntact() {
    const run = reopenRun(workspace, id);
    const checkpoint = run.loadCheckpoint();
    run.close();
    expect(readRunEvents(workspace, id).events[0]).toEqual(STARTED);
    expect(checkpoint?.weights.get('w').data.findIndex((value) => value !== checkpoint.state.step) ?? -1).toBe(-1);
    const path = adapterPath({ workspace }, 'busy');
    for (const version of [path, ...previousVersions(path)]) {
      const { data } = readAdapterWeights(version).get('w');
      expect(data.at(-1)).toBe(data[0]);
    }
  }

  test('by a kill leaves whole files, and its leftovers do not pile up', async () => {
    for (const delay of fc.sample(fc.noBias(fc.nat(120)), { seed: 5, numRuns: 20 })) {
      const { child, ended } = startNode([script, workspace, id]);
      await once(child.stdout, 'data');
      await sleep(delay);
      expect(listRuns(workspace)[0].status).toBe('running');
      child.kill('SIGKILL');
      await ended;
      expect(listRuns(workspace)[0].status).toMatch(/interrupted|stopped/);
      expectIntact();
    }
    expect(filesUnder(workspace).filter((file) => file.endsWith('.tmp')).length).toBeLessThanOrEqual(3);
  });

  test.each([20, 1e6, 3e6, 7e6])(
    'by a disk that fills after %d bytes says so, and leaves whole files',
    async (afterBytes) => {
      const env = { ...process.env, BROKEN_DISK: JSON.stringify({ folder: workspace, code: 'ENOSPC', afterBytes }) };
      const { stderr } = await startNode(['--require', join(ROOT, 'test/faults/preload.js'), script, workspace, id], {
        env,
      }).ended;
      expect(stderr).toMatch(/^Cannot write .*: the disk is full\.\n$/);
      expectIntact();
      expect(filesUnder(workspace).filter((file) => file.endsWith('.tmp'))).toEqual([]);
    },
  );
});
