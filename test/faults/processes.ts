import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'lapa-test-')));
const children = new Set();

afterAll(() => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

/** An empty folder that goes when the test file ends. */
export function newFolder() {
  return mkdtempSync(join(scratch, 'folder-'));
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) =>
      join(entry.parentPath, entry.name)
        .slice(folder.length + 1)
        .replaceAll('\\', '/'),
    )
    .sort();
}

/** A TypeScript file of the tests, as a script that another process can run. */
export function bundle(entry) {
  const outfile = join(newFolder(), `${basename(entry, '.ts')}.js`);
  buildSync({ entryPoints: [join(ROOT, entry)], outfile, bundle: true, platform: 'node', logLevel: 'error' });
  return outfile;
}

/** Starts Node. `output` grows as it runs, and `ended` gives it with the exit code. */
export function startNode(args, { input = '', ipc = false, ...options } = {}) {
  const child = spawn(process.execPath, args, { ...options, stdio: ['pipe', 'pipe', 'pipe', ...(ipc ? ['ipc'] : [])] });
  children.add(child);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => undefined).end(input);
  // Node never emits `close` for a child that the parent has disconnected from.
  const ended = new Promise((done) => child.on(ipc ? 'exit' : 'close', (code) => done({ code, ...output })));
  void ended.then(() => children.delete(child));
  return { child, output, ended };
}

/** What a call throws or rejects with. */
export async function failureOf(call) {
  try {
    await call();
  } catch (error) {
    return error;
  }
  throw new Error('The call did not fail.');
}
