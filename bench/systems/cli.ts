// Training through the built CLI, as a user would run it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { toJsonLines } from '../../src/pairs/jsonLines';
import type { Pair } from '../../src/protocol/pairs';

/** Returns the file's path. */
export function writePairs(workspace: string, name: string, pairs: Pair[]): string {
  const path = join(workspace, `${name}.jsonl`);
  mkdirSync(workspace, { recursive: true });
  writeFileSync(path, toJsonLines(pairs));
  return path;
}

/** All that it prints goes to stderr, so that a benchmark's output holds nothing but tables. */
export function runCli(workspace: string, args: string[]): void {
  const call = [resolve('dist', 'cli.js'), ...args];
  execFileSync(process.execPath, call, { cwd: workspace, stdio: ['ignore', process.stderr, process.stderr] });
}
