import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../faults/processes';

/** Installs Transformers.js into the cache, unless it is there, and returns the URL of its module. */
export function installTransformers() {
  const folder = join(ROOT, '.cache', 'transformers');
  const lock = join(import.meta.dirname, 'package-lock.json');
  const installed = join(folder, 'node_modules', 'installed-lock.json');
  if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
    mkdirSync(folder, { recursive: true });
    for (const name of ['package.json', 'package-lock.json'])
      copyFileSync(join(import.meta.dirname, name), join(folder, name));
    execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: folder, stdio: 'inherit' });
    copyFileSync(lock, installed);
  }
  return pathToFileURL(createRequire(join(folder, 'package.json')).resolve('@xenova/transformers')).href;
}
