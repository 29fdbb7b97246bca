import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { toJsonLines } from '../../src/pairs/jsonLines';
import { corpus } from './subject';

const PAIRS = 800;

/** The path of a briefly trained adapter, for a backbone that ships with none. It is trained once. */
export async function benchAdapter(backbone: string, threads: number): Promise<string> {
  const workspace = resolve('.cache', 'bench', 'workspace');
  const name = backbone.replace(/\W+/g, '-');
  const path = join(workspace, `${name}.safetensors`);
  if (existsSync(path)) return path;
  mkdirSync(workspace, { recursive: true });
  writeFileSync(join(workspace, 'pairs.jsonl'), toJsonLines((await corpus('train')).slice(0, PAIRS)));
  const flags = ['--backbone', backbone, '--from', 'none', '--epochs', '1', '--no-assess', `--threads=${threads}`];
  const call = [resolve('dist', 'cli.js'), 'fine-tune', 'pairs.jsonl', '--name', name, '--out', path, ...flags];
  execFileSync(process.execPath, call, { cwd: workspace, stdio: ['ignore', 'ignore', 'inherit'] });
  return path;
}
