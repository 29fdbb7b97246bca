import { resolve } from 'node:path';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { addCollect } from '../../src/cli/commands/collect';
import { addCompare } from '../../src/cli/commands/compare';
import { addFineTune } from '../../src/cli/commands/fineTune';
import { addMetaTrain } from '../../src/cli/commands/metaTrain';
import { addParaphrase } from '../../src/cli/commands/paraphrase';
import { addResume } from '../../src/cli/commands/resume';
import { failureOf } from '../faults/processes';

vi.mock('../../src/jobs', () => ({
  runJob: (name, request, { runtime }) => Promise.reject({ name, request, runtime }),
}));

async function jobOf(args) {
  const program = new Command().exitOverride();
  for (const add of [addCollect, addCompare, addFineTune, addMetaTrain, addParaphrase, addResume]) add(program);
  // Training listens for signals, and this process is not its own.
  const listen = vi.spyOn(process, 'on').mockReturnThis();
  const job = await failureOf(() => program.parseAsync(Array.isArray(args) ? args : args.split(' '), { from: 'user' }));
  listen.mockRestore();
  return job;
}

test.each([
  ['paraphrase Two words.', 'paraphrase', { text: 'Two words.', count: 1 }],
  [['paraphrase', '- A list item.', '--count', '2'], 'paraphrase', { text: '- A list item.', count: 2 }],
  ['paraphrase ---', 'paraphrase', { text: '---', count: 1 }],
  [
    'paraphrase --keep a --keep b Text. --language latex --adapter x --strength light --start 1',
    'paraphrase',
    {
      text: 'Text.',
      count: 1,
      keep: ['a', 'b'],
      language: 'latex',
      adapter: 'x',
      strength: 'light',
      selection: { start: 1, end: 5 },
    },
  ],
  ['fine-tune a.csv --name n', 'fineTune', { file: { path: 'a.csv' }, name: 'n', assess: true }],
  [
    'fine-tune a.src --target-file a.tgt --valid v.src --valid-target-file v.tgt --name n --from none --backbone b ' +
      '--epochs 2 --batch-size 3 --seed 0 --lr 5e-4 --width 8 --per-layer 2 --trains backbone --paper-encoding ' +
      '--data-type int8 --no-assess',
    'fineTune',
    {
      file: { path: 'a.src', targetPath: 'a.tgt' },
      valid: { path: 'v.src', targetPath: 'v.tgt' },
      name: 'n',
      from: 'none',
      backbone: 'b',
      epochs: 2,
      batchSize: 3,
      seed: 0,
      learningRate: 5e-4,
      width: 8,
      perLayer: 2,
      trains: 'backbone',
      paperEncoding: true,
      dataType: 'int8',
      assess: false,
    },
  ],
  [
    'meta-train a b --name n --order 1 --tasks 2 --shots 3 --inner-steps 4 --inner-lr 0.5 --lr 0.1 --steps 6 ' +
      '--inner-optimizer adamw --task-form random',
    'metaTrain',
    {
      files: [{ path: 'a' }, { path: 'b' }],
      name: 'n',
      order: 1,
      tasks: 2,
      shots: 3,
      innerSteps: 4,
      innerLearningRate: 0.5,
      learningRate: 0.1,
      steps: 6,
      innerOptimizer: 'adamw',
      taskForm: 'random',
    },
  ],
  [
    'compare a b --on f --raw --limit 9 --strength strong --source-column 2 --target-column after',
    'compare',
    {
      adapters: ['a', 'b'],
      file: { path: 'f', sourceColumn: '2', targetColumn: 'after' },
      raw: true,
      limit: 9,
      strength: 'strong',
    },
  ],
  ['collect docs --out o.jsonl', 'collect', { paths: ['docs'], out: 'o.jsonl' }],
])('%s', async (args, name, request) => {
  expect(await jobOf(args)).toEqual({ name, request, runtime: {} });
});

test('the hardware flags reach the job', async () => {
  expect(await jobOf('resume id --device cpu --engine onnx --precision int8 --threads 2 --runtime-path r')).toEqual({
    name: 'resume',
    request: { id: 'id' },
    runtime: { device: 'cpu', engine: 'onnx', precision: 'int8', threads: 2, runtimePath: resolve('r') },
  });
});
