import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from '../../esbuild.js';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import { tinyPairs, writeRandomModel } from '../support/tinyModels';
import { hubVariables } from '../weights/fakeHub';
import { startWorker } from '../worker/host';
import { newFolder, ROOT, startNode } from './processes';

/**
 * The built CLI and worker in a folder of their own, with no shipped adapter, an empty model cache and no network.
 * `native: false` leaves out ONNX Runtime.
 */
export async function installProduct({ native = true } = {}) {
  const folder = newFolder();
  const [cli, worker] = ['cli', 'worker'].map((name) => join(folder, 'dist', `${name}.js`));
  await Promise.all([build('cli', { outfile: cli }), build('worker', { outfile: worker })]);
  mkdirSync(join(folder, 'node_modules'));
  if (native) {
    symlinkSync(join(ROOT, 'node_modules/onnxruntime-node'), join(folder, 'node_modules/onnxruntime-node'), 'junction');
  }
  const backbone = await writeRandomModel(join(folder, 'tiny-bart'), 'bart');
  const resources = join(folder, 'resources');
  const environment = { ...process.env, ...hubVariables(newFolder()), HF_HUB_OFFLINE: '1', NODE_PATH: undefined };
  const preload = ['--require', join(ROOT, 'test/faults/preload.js')];

  /** A workspace that holds `pairs.jsonl`. */
  function newWorkspace(pairs = tinyPairs(40)) {
    const path = newFolder();
    writeFileSync(join(path, 'pairs.jsonl'), pairs.map((pair) => `${JSON.stringify(pair)}\n`).join(''));
    const start = (args, { env, input } = {}) =>
      startNode([...preload, cli, ...(Array.isArray(args) ? args : args.split(' ').filter(Boolean))], {
        cwd: path,
        env: { ...environment, ...env },
        input,
      });
    const training = (flags) => [
      ...['fine-tune', 'pairs.jsonl', '--backbone', backbone, '--no-assess', '--threads', '1'],
      ...flags.split(' '),
    ];
    return {
      path,
      start,
      lapa: (args, options) => start(args, options).ended,
      startTraining: (flags, options) => start(training(flags), options),
      train: (flags, options) => start(training(flags), options).ended,
      startWorker: (...args) =>
        startWorker([worker, ...args], { workspace: path, resources, runtime: { threads: 1 } }, { env: environment }),
      weightsOf: (name) => readAdapterWeights(join(path, '.lapa/adapters', `${name}.safetensors`)),
    };
  }

  /** What `train` asks for, as a request to a worker. */
  const request = (fields) => ({ file: { path: 'pairs.jsonl' }, backbone, assess: false, ...fields });
  return { backbone, worker, resources, environment, request, newWorkspace };
}

/** The one line of a failure, or else all that happened, for the assertion to show. */
export function errorOf({ code, stderr }, expectedCode = 1) {
  const lines = stderr.trimEnd().split('\n');
  const clear = code === expectedCode && lines.findIndex((line) => line.startsWith('error: ')) === lines.length - 1;
  if (!clear) throw new Error(`Expected one error line and exit code ${expectedCode}, but got ${code}:\n${stderr}`);
  return lines.at(-1).slice('error: '.length);
}

/** The output of a command that must succeed. */
export function outputOf({ code, stdout, stderr }) {
  if (code !== 0) throw new Error(`Exit code ${code}:\n${stderr}`);
  return stdout;
}
