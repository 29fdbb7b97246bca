// `npm run bench:gpu -- [--device D] [--engine E] [--runtime-path FOLDER] [--kind bart|t5]... [--tiny] [--python PATH]`
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { selectEngine } from '../../src/engines/select';
import { defaultThreads } from '../../src/engines/threads';
import { Random } from '../../src/pairs/random';
import type { RuntimeOptions } from '../../src/protocol/models';
import { KINDS, TINY, writeRandomModel, type Kind, type Sizes } from '../../test/support/tinyModels';
import { closeAll, Contender } from '../systems/contender';
import { BATCH_SIZE, BEAMS, OUTPUT_TOKENS, raceDecoding, raceTraining, ROUNDS } from '../systems/races';
import { printMachine, printTable } from '../systems/report';
import { checkAgainstCpu } from './check';

export { serve } from '../systems/lapa';

/** Those of bart-base and flan-t5-base. */
const BASE_SIZES: Record<Kind, Sizes> = {
  bart: { width: 768, heads: 12, inner: 3072, layers: 6, vocabulary: 50265 },
  t5: { width: 768, heads: 12, inner: 2048, layers: 12, vocabulary: 32128 },
};
const FIRST_WORD = 4;

const OPTIONS = {
  device: { type: 'string', default: 'gpu' },
  engine: { type: 'string' },
  'runtime-path': { type: 'string' },
  threads: { type: 'string', default: String(defaultThreads()) },
  kind: { type: 'string', multiple: true, default: KINDS },
  /** Small enough for a software driver. */
  tiny: { type: 'boolean' },
  python: { type: 'string', default: process.platform === 'win32' ? 'python' : 'python3' },
} satisfies ParseArgsConfig['options'];

export async function main(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const { device, engine, 'runtime-path': runtimePath, tiny } = values;
  const runtime = { device, engine, runtimePath, threads: Number(values.threads) } as RuntimeOptions;
  const hasPyTorch = spawnSync(values.python, ['-c', 'import torch, transformers']).status === 0;
  const folder = mkdtempSync(join(tmpdir(), 'lapa-bench-'));
  // What is prepared from random weights must not stay in the user's cache.
  process.env.HF_ASSETS_CACHE = folder;
  try {
    printMachine(runtime.threads!);
    for (const workload of ['training', 'decoding'] as const) {
      console.log(`${(await selectEngine(runtime, workload)).reasons.join(' ')}\n`);
    }
    if (!hasPyTorch) console.log(`PyTorch is left out: ${values.python} lacks torch or transformers. Pass --python.\n`);
    for (const kind of values.kind as Kind[]) {
      const sizes = tiny ? TINY : BASE_SIZES[kind];
      const model = await writeRandomModel(join(folder, kind), kind, sizes);
      await measure(kind, model, sizes, runtime, hasPyTorch && values.python).finally(closeAll);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function measure(kind: Kind, folder: string, sizes: Sizes, runtime: RuntimeOptions, python: string | false) {
  const random = new Random(1);
  const some = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);
  const word = () => FIRST_WORD + random.int(sizes.vocabulary - FIRST_WORD);
  const sentence = (length = 20 + random.int(11)) => some(length, word);
  const example = () => ({ source: sentence(), target: sentence() });
  const rounds = <T>(size: number, make: () => T) => some(1 + ROUNDS, () => some(size, make));
  const { threads } = runtime;
  const start = () => Promise.all([
    Contender.lapa().open({ backbone: folder, runtime }),
    Contender.lapa('LAPA on the CPU').open({ backbone: folder, runtime: { device: 'cpu', threads } }),
    ...(python ? [Contender.peer('PyTorch', python).open({ folder, threads, gpu: true })] : []),
  ]);

  const checks = await checkAgainstCpu(folder, runtime, some(2, example));
  printTable(`${kind}: error against the CPU in float32`, checks);
  if (checks.some((row) => row.Result !== 'passed')) process.exitCode = 1;

  const trainers = await start();
  printTable(`${kind}: training, batches of ${BATCH_SIZE}`, await raceTraining(trainers, rounds(BATCH_SIZE, example)));
  await closeAll();
  const decoders = await start();
  const search = `${BEAMS} beams, ${OUTPUT_TOKENS} tokens in and out`;
  for (const [size, what] of [[1, 'one sentence'], [BATCH_SIZE, `${BATCH_SIZE} sentences`]] as const) {
    const sources = rounds(size, () => sentence(OUTPUT_TOKENS));
    printTable(`${kind}: ${what}, ${search}`, await raceDecoding(decoders, sources));
  }
}
