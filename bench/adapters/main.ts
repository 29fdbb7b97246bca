// `npm run adapters -- [STAGE...] [--threads N]` rebuilds the shipped adapters with the product's own CLI.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { toJsonLines } from '../../src/pairs/jsonLines';
import type { Pair } from '../../src/protocol/pairs';
import { STAGES } from './stages';

const WORKSPACE = resolve('.cache', 'adapters');

function written(name: string, pairs: Pair[]): string {
  const path = join(WORKSPACE, `${name}.jsonl`);
  writeFileSync(path, toJsonLines(pairs));
  return path;
}

export async function main(args: string[]): Promise<void> {
  const { positionals, values } = parseArgs({ args, allowPositionals: true, options: { threads: { type: 'string' } } });
  const unknown = positionals.find((name) => !(name in STAGES));
  if (unknown) throw new Error(`There is no stage ${unknown}. Choose from ${Object.keys(STAGES).join(', ')}.`);
  mkdirSync(WORKSPACE, { recursive: true });
  for (const name of positionals.length > 0 ? positionals : Object.keys(STAGES)) {
    const { command, train, valid, flags, shipped } = STAGES[name];
    const call = [
      command, written(name, await train()), '--valid', written(`${name}-valid`, await valid()), '--name', name,
      '--data-type', 'int8', ...flags.split(' '), ...(values.threads ? ['--threads', values.threads] : []),
    ];
    execFileSync(process.execPath, [resolve('dist', 'cli.js'), ...call], { cwd: WORKSPACE, stdio: 'inherit' });
    const file = `${name}.safetensors`;
    if (shipped) copyFileSync(join(WORKSPACE, '.lapa', 'adapters', file), resolve('resources', 'adapters', file));
  }
}
