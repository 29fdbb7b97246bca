// `npm run adapters -- [STAGE...] [--threads N]` rebuilds the shipped adapters with the product's own CLI.
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runCli, writePairs } from '../systems/cli';
import { STAGES } from './stages';

const WORKSPACE = resolve('.cache', 'adapters');

export async function main(args: string[]): Promise<void> {
  const { positionals, values } = parseArgs({ args, allowPositionals: true, options: { threads: { type: 'string' } } });
  const unknown = positionals.find((name) => !(name in STAGES));
  if (unknown) throw new Error(`There is no stage ${unknown}. Choose from ${Object.keys(STAGES).join(', ')}.`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(STAGES)) {
    const { command, train, valid, flags, shipped } = STAGES[name];
    const trainFile = writePairs(WORKSPACE, name, await train());
    const validFile = writePairs(WORKSPACE, `${name}-valid`, await valid());
    runCli(WORKSPACE, [
      command, trainFile, '--valid', validFile, '--name', name, '--data-type', 'int8', ...flags.split(' '),
      ...(values.threads ? ['--threads', values.threads] : []),
    ]);
    const file = `${name}.safetensors`;
    if (shipped) copyFileSync(join(WORKSPACE, '.lapa', 'adapters', file), resolve('resources', 'adapters', file));
  }
}
