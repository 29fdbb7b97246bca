// The states of the panel, written as training and comparing write them.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { scoreSystems } from '../../src/metrics/scores';
import { createRun } from '../../src/workspace/runs';

export const HOSTILE = '<img src=x onerror=alert(1)> $(alert) [a](command:x) =1+1';

const SAMPLES = [
  ['Users cannot open the folder.', "Customers can't open the directory."],
  ['Simply click Save when the upload is done.', 'Select Save when the upload is done.'],
  ['Do not share the folder with other users.', "Don't share the directory with other customers."],
];

const scores = (name, bleu4, selfBleu, copyRate, loss?) => ({
  name,
  bleu4,
  selfBleu,
  ibleu: 0.9 * bleu4 - 0.1 * selfBleu,
  copyRate,
  loss,
});

/** Logs steps `from + 1` to `to` of a run whose loss falls, with a validation after each tenth of the run. */
export function logSteps(run, from, to, totalSteps, floor = 0.3) {
  const lossAt = (step) => floor + 1.6 * Math.exp((-6 * step) / totalSteps);
  const before = (loss) => (run.kind === 'meta-train' ? { lossBefore: loss + 0.5 } : {});
  const events = [];
  for (let step = from + 1; step <= to; step++) {
    const loss = lossAt(step) + 0.06 * Math.sin(step ** 2);
    events.push({
      type: 'step',
      step,
      loss,
      ...before(loss),
      pairsPerSecond: 21.4,
      secondsLeft: 2 * (totalSteps - step),
    });
    if (step % (totalSteps / 10) > 0) continue;
    const done = step / totalSteps;
    const valid = lossAt(step) + 0.1 + 0.6 * Math.max(0, done - 0.8);
    events.push({ type: 'validation', step, loss: valid, ...before(valid), best: done <= 0.8 });
    const samples = SAMPLES.map(([source, target], index) => ({
      source,
      target,
      rewrite: done > (index + 1) / 5 ? target : source,
    }));
    events.push({ type: 'samples', step, samples });
  }
  appendFileSync(join(run.folder, 'events.jsonl'), events.map((event) => `${JSON.stringify(event)}\n`).join(''));
}

/** It counts as running until it is closed or logs its end. */
export function runningRun(
  workspace,
  { name = 'running', kind = 'fine-tune', step = 50, totalSteps = 100, floor = 0.3 } = {},
) {
  const run = createRun(workspace, { kind, name, request: {} });
  run.append({ type: 'started', step: 0, totalSteps, device: 'cpu (int8, 2 threads)', trainPairs: 80, validPairs: 20 });
  logSteps(run, 0, step, totalSteps, floor);
  return run;
}

export function failedRun(workspace, name = 'failed') {
  const run = runningRun(workspace, { name, step: 24, floor: 0.9 });
  run.append({ type: 'failed', message: 'Training diverged: its loss became NaN. Try a lower learning rate.' });
  return run;
}

export function finishedRun(workspace, name = 'finished', totalSteps = 100) {
  const run = runningRun(workspace, { name, step: totalSteps, totalSteps, floor: 0.15 });
  const verdict = {
    outcome: 'better',
    summary: `On 20 held-out pairs, ${name} is closer to your rewrites than general, and than copying.`,
    heldOutPairs: 20,
    adapter: scores(name, 88.2, 47.5, 0, 0.26),
    parent: scores('general', 31.4, 52.3, 10, 1.74),
    copy: scores('copy', 46.1, 100, 100),
    rejectedTargets: { rejected: 1, checked: 100 },
  };
  run.append({ type: 'finished', adapterPath: join(workspace, '.lapa', 'adapters', `${name}.safetensors`), verdict });
  return run;
}

export const oversizedRun = (workspace) => finishedRun(workspace, 'oversized', 100_000);

/** Both ends of its log are sound, so only a reader of the whole log finds the damage. */
export function corruptRun(workspace) {
  const run = runningRun(workspace, { name: 'corrupt', step: 300, totalSteps: 1000 });
  appendFileSync(join(run.folder, 'events.jsonl'), '{"type":"st\0\0\n');
  logSteps(run, 300, 600, 1000);
  run.append({ type: 'stopped', step: 600 });
  return run;
}

/** `adapters` maps each name to its way of rewriting. */
export function comparison(pairs, adapters) {
  const sources = pairs.map(([source]) => source);
  const references = pairs.map(([, ...targets]) => targets);
  const outputs = Object.entries(adapters).map(([name, rewrite]) => ({ name, outputs: sources.map(rewrite) }));
  const { systems, ...rest } = scoreSystems(sources, references, outputs);
  return {
    ...rest,
    systems: systems.map((system) => ({ ...system, millisecondsPerSentence: system.name === 'copy' ? 0 : 412 })),
    sources,
    references,
    raw: true,
    report: { path: 'pairs.csv', rows: pairs.length, pairs: pairs.length, aligned: 0, dropped: {}, rejected: [] },
  };
}

export const REWRITERS = {
  house: (text) => text.replace(/\buser/g, 'customer').replace(/\bfolder\b/g, 'directory'),
  formal: (text) => text.replace(/\bopen\b/g, 'access').replace(/\bcan\b/g, 'is able to'),
  brief: (text) => text.replace(/ at any time/g, ''),
};

export function examplePairs(count) {
  const endings = ['open the folder at any time', 'print the report', 'rename the folder'];
  return Array.from({ length: count }, (_, index) => {
    const source = `The user of desk ${index + 1} can ${endings[index % endings.length]}.`;
    return [source, REWRITERS.house(source)];
  });
}
