import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createInstallation } from './harness';
import { runInHost } from './launch';

const TWO_FOLDERS = {
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'one' }, { path: 'two' }] }),
  'one/a.md': '',
  'two/b.md': '',
};

test.each([
  { version: '1.114', layout: 'two folders', files: TWO_FOLDERS },
  { version: '1.99', layout: 'no folder', noFolder: true },
])('the extension-host suite passes in VS Code $version with $layout', { timeout: 240_000 }, async (options) => {
  const installation = await createInstallation(options);
  onTestFinished(installation.remove);
  const { extension, profile } = installation;
  // From inside the extension's folder, the suite gets that extension's `vscode`.
  const suite = join(extension, 'suite.js');
  copyFileSync('test/editor/fixtures/hostSuite.js', suite);
  const env = { LAPA_RESULTS: join(profile, 'results.json') };
  await runInHost({ ...installation, extensions: join(profile, 'none'), env }, extension, suite);

  // A host that crashed reports success too, but leaves no results.
  const { version, results } = JSON.parse(readFileSync(env.LAPA_RESULTS, 'utf8'));
  expect(version.startsWith(`${options.version}.`)).toBe(true);
  expect(Object.keys(results)).toHaveLength(5);
  expect(Object.entries(results).filter(([, result]) => result !== 'passed')).toEqual([]);
});
