import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { RunBoard } from '../../src/extension/panel/runBoard';
import { lossLines, valuesByStep } from '../../src/panel/metrics/lossLines';
import { corruptRun, failedRun, finishedRun, logSteps, oversizedRun, runningRun } from './fixtures';

let workspace;
beforeEach(() => void (workspace = mkdtempSync(join(tmpdir(), 'lapa-panel-'))));
afterEach(() => rmSync(workspace, { recursive: true }));

function refreshed(board = new RunBoard()) {
  board.refresh([workspace]);
  return board;
}

const steps = (curve) => curve.points.map(({ step }) => step);
const labels = (board) => board.drawing().map(({ label }) => label);

test('a workspace without runs draws nothing', () => {
  expect(refreshed()).toMatchObject({ runs: [], shown: undefined });
});

test('follows a log as it grows, and waits for a line that is half written', () => {
  const run = runningRun(workspace, { step: 10 });
  const board = refreshed();
  logSteps(run, 10, 20, 100);
  appendFileSync(join(run.folder, 'events.jsonl'), '{"type":"step","st');
  const [{ training, validation, best }] = refreshed(board).drawing();
  expect(steps(training)).toEqual(Array.from({ length: 20 }, (_, index) => index + 1));
  expect(steps(validation)).toEqual([10, 20]);
  expect(best.step).toBe(20);
  run.close();
  expect(refreshed(board).shown.status).toBe('interrupted');
});

test('a resumed run replaces what was logged after its checkpoint', () => {
  const run = runningRun(workspace, { step: 35 });
  const board = refreshed();
  run.append({ type: 'started', step: 20, totalSteps: 100, device: 'webgpu', trainPairs: 80, validPairs: 20 });
  logSteps(run, 20, 22, 100);
  run.close();
  const [{ training, validation }] = refreshed(board).drawing();
  expect(training.points).toHaveLength(22);
  expect(steps(validation)).toEqual([10, 20]);
  expect(board.history(run.id).details()).toMatchObject({
    started: { device: 'webgpu' },
    best: { step: 20 },
    samples: { step: 20, count: 2 },
  });
});

test('damaged runs are named, and the rest are drawn', () => {
  const [good, other, corrupt, garbled] = [
    finishedRun(workspace),
    failedRun(workspace),
    corruptRun(workspace),
    failedRun(workspace, 'garbled'),
  ];
  writeFileSync(join(garbled.folder, 'events.jsonl'), 'not a log\n');
  const board = refreshed(new RunBoard(good.id, [corrupt.id, garbled.id, other.id, 'deleted']));
  expect(labels(board)).toEqual(['finished', 'failed']);
  const unreadable = refreshed(board).runs.filter(({ status }) => status === 'unreadable');
  expect(unreadable.map(({ name }) => name).sort()).toEqual(['corrupt', 'garbled']);
  for (const { id, problem } of unreadable) expect(problem).toContain(id);
  expect(refreshed(new RunBoard(corrupt.id)).drawing()).toHaveLength(1);
});

test('turns to a run that begins, unless a live one is being watched', () => {
  const board = refreshed();
  finishedRun(workspace);
  expect(labels(refreshed(board))).toEqual(['finished']);
  const first = runningRun(workspace, { name: 'first' });
  expect(labels(refreshed(board))).toEqual(['first']);
  const second = runningRun(workspace, { name: 'second' });
  expect(labels(refreshed(board))).toEqual(['first']);
  first.close();
  second.close();
});

test('showing an overlaid run keeps both, and namesakes are told apart', () => {
  const [a, b] = [finishedRun(workspace, 'same'), finishedRun(workspace, 'same')];
  const board = refreshed(new RunBoard(a.id, [b.id]));
  board.show(b.id);
  expect(
    refreshed(board)
      .drawing()
      .map(({ id }) => id),
  ).toEqual([b.id, a.id]);
  expect(new Set(labels(board)).size).toBe(2);
});

test('100,000 steps are sent as a few hundred means', () => {
  oversizedRun(workspace);
  const [drawn] = refreshed().drawing();
  expect(drawn.training.valuesPerPoint).toBe(250);
  expect(drawn.training.points.at(-1)).toMatchObject({ step: 100_000, loss: expect.closeTo(0.154, 2) });
  expect(drawn.best.step).toBe(80_000);
  expect(JSON.stringify(drawn).length).toBeLessThan(30_000);
});

test('meta-training has a line before and after adaptation, and the table has both', () => {
  runningRun(workspace, { name: 'start', kind: 'meta-train', step: 20 }).close();
  const lines = lossLines(refreshed().drawing(), 'validation');
  expect(lines.map(({ label }) => label)).toEqual(['start, before adaptation', 'start, after adaptation']);
  expect(valuesByStep(lines).map(([step, [before, after]]) => [step, (before - after).toFixed(2)])).toEqual([
    [10, '0.50'],
    [20, '0.50'],
  ]);
});
