// Rebuilds the shipped adapters with the product's own CLI.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Pair } from '../../src/protocol/pairs';
import { generalPairs } from './corpus';

const WORKSPACE = resolve('.cache', 'adapters');

function written(name: string, pairs: Pair[]): string {
  const path = join(WORKSPACE, `${name}.jsonl`);
  writeFileSync(path, pairs.map((pair) => `${JSON.stringify(pair)}\n`).join(''));
  return path;
}

/** `flags` go to the CLI, such as `--threads 1`. */
export async function main(flags: string[]): Promise<void> {
  mkdirSync(WORKSPACE, { recursive: true });
  const train = written('general', await generalPairs('train', 9000));
  const valid = written('general-valid', await generalPairs('valid', 120));
  execFileSync(process.execPath, [
    resolve('dist', 'cli.js'), 'fine-tune', train, '--valid', valid, '--name', 'general', '--from', 'none',
    '--data-type', 'int8', '--out', resolve('resources', 'adapters', 'general.safetensors'), ...flags,
  ], { cwd: WORKSPACE, stdio: 'inherit' });
}
