import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runCli, writePairs } from '../systems/cli';
import { corpus } from './subject';

const PAIRS = 800;

/** The path of a briefly trained adapter, for a backbone that ships with none. It is trained once. */
export async function benchAdapter(backbone: string, threads: number): Promise<string> {
  const workspace = resolve('.cache', 'bench', 'workspace');
  const name = backbone.replace(/\W+/g, '-');
  const path = join(workspace, `${name}.safetensors`);
  if (existsSync(path)) return path;
  const file = writePairs(workspace, 'pairs', (await corpus('train')).slice(0, PAIRS));
  const flags = ['--backbone', backbone, '--from', 'none', '--epochs', '1', '--no-assess', `--threads=${threads}`];
  runCli(workspace, ['fine-tune', file, '--name', name, '--out', path, ...flags]);
  return path;
}
