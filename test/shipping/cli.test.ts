// The CLI as a stranger installs it: outside the checkout, with none of its settings.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';

const SENTENCE = 'In order to finish the installation, you will need to restart your computer.';
const home = mkdtempSync(join(tmpdir(), 'lapa-ship-'));
const clone = join(home, 'clone');
// `npm test` passes on the checkout's settings, among them the one that skips the CUDA download.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/onnxruntime|^npm_(?!config_(registry|cache))/i.test(name)),
);
const shell = (command, cwd) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

beforeAll(() => {
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  const needed = files.split('\0').filter((file) => existsSync(file) && !file.startsWith('test/'));
  for (const file of needed) cpSync(file, join(clone, file));
  shell('git init -q && git add -A', clone);
  shell('git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Test', clone);
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

function installAndCheck(name, source) {
  const project = join(home, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  shell(`npm install --no-audit --no-fund --prefer-offline "${source}"`, project);

  // With no dependency there is no install script, and so no download of CUDA.
  expect(readdirSync(join(project, 'node_modules')).filter((each) => !each.startsWith('.'))).toEqual(['lapa']);
  const files = readdirSync(join(project, 'node_modules/lapa'), { recursive: true });
  expect(files.filter((file) => /cuda|^resources.corpus|^src|extension\.js/.test(file))).toEqual([]);
  const { sentences } = JSON.parse(shell(`npx --no lapa paraphrase --json "${SENTENCE}"`, project));
  expect(sentences[0].suggestions.length).toBeGreaterThan(0);
}

test('it installs from npm pack, and paraphrases', { timeout: 300_000 }, () => {
  const tarball = shell(`npm pack --silent --pack-destination "${home}"`, process.cwd()).trim().split('\n').at(-1);
  installAndCheck('packed', join(home, tarball));
});

test('it installs from a git URL, and paraphrases', { timeout: 600_000 }, () => {
  installAndCheck('cloned', `git+${pathToFileURL(clone)}`);
});
