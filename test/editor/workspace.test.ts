// One window, as a newcomer has it: an untrusted folder, no models, and a proxy between it and the hub.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { tinyPairs, writeRandomModel } from '../support/tinyModels';
import { openEditor } from './harness';

const BEFORE = 'In order to start the server, run the launch script from the top folder.';
const AFTER = 'To start the server, run the launch script from the top folder.';
const AMBIGUOUS = [
  'id,draft,mine,theirs',
  '1,Please click the button to continue.,Select the button to continue.,Press the button to go on.',
  '2,The file was not found by the tool.,,The tool found no file.',
  '3,It is possible to change the name later.,You can change the name later.,The name can change later.',
].join('\n');
// Windows allows no colon in a file's name.
const LINK_LIKE_NAME = process.platform === 'win32' ? '[a](x).csv' : '[a](command:x).csv';
const ENDLESS_TINY_RUN = { 'lapa.backbone': './tiny', 'lapa.training.metaSteps': 100_000 };

const requests = [];
const refuse = (via) =>
  createServer((request, response) => {
    requests.push({ via, url: request.url });
    response.writeHead(404).end();
  });
const servers = [refuse('hub'), refuse('proxy')];
const home = mkdtempSync(join(tmpdir(), 'lapa-home-'));
let editor;

function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  execFileSync('git', [...identity, ...args], { cwd });
}

function prepare(workspace) {
  git(workspace, 'init', '-q');
  for (const sentence of [BEFORE, AFTER]) {
    writeFileSync(join(workspace, 'a.md'), `${sentence}\n`);
    git(workspace, 'add', 'a.md');
    git(workspace, 'commit', '-qm', 'Edit');
  }
  mkdirSync(join(workspace, '.lapa/adapters'), { recursive: true });
  copyFileSync('resources/adapters/general.safetensors', join(workspace, '.lapa/adapters/team.safetensors'));
}

beforeAll(async () => {
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  const [hub, proxy] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  editor = await openEditor({
    restricted: true,
    files: {
      '.vscode/settings.json': JSON.stringify({ 'lapa.adapter': 'team', 'lapa.hubEndpoint': `${hub}/from-workspace` }),
      '.lapa/adapters/cut-off.safetensors': 'not an adapter',
      'drafts.csv': AMBIGUOUS,
      'long.txt': 'This line is one of many.\n'.repeat(12_000),
      [LINK_LIKE_NAME]: '',
    },
    prepare,
    open: 'a.md',
    settings: {
      'lapa.hubEndpoint': hub,
      'http.proxy': proxy,
      'git.enabled': false,
      '[latex]': { 'lapa.adapter': 'team' },
      ...ENDLESS_TINY_RUN,
    },
    env: { HF_HOME: home, HF_HUB_CACHE: join(home, 'hub'), HF_HUB_OFFLINE: '', no_proxy: '', NO_PROXY: '' },
  });
});
afterEach(({ task }) => editor.tidy(task));
afterAll(async () => {
  await editor?.close();
  for (const server of servers) server.close();
  rmSync(home, { recursive: true });
});

const adapterRow = (name) => editor.page.getByRole('treeitem', { name: new RegExp(`^${name},`) });
const folderSettings = () => JSON.parse(editor.read('.vscode/settings.json'));

async function fromMenu(row, item) {
  await row.click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: item }).hover();
  await editor.page.keyboard.press('Enter');
}

test('the size of the download is said first, and declining downloads nothing', async () => {
  await editor.command('LAPA: Paraphrase Selection');
  await editor.dialog.getByText('LAPA needs to download 1.3 GB of models').waitFor();
  await editor.screenshot('download');
  await editor.dialog.getByRole('button', { name: 'Cancel' }).click();
  await editor.input.waitFor({ state: 'hidden' });
  expect(requests.filter(({ url }) => url.includes('resolve'))).toEqual([]);
});

test('a selection over the limit is refused before any download is offered', async () => {
  await editor.openFile('long.txt');
  await editor.page.keyboard.press('ControlOrMeta+A');
  await editor.command('LAPA: Paraphrase Selection');
  await editor.notification('The selection has 312,000 characters');
  expect(await editor.dialog.count()).toBe(0);
  await editor.command('View: Close Editor');
});

test("a download goes through VS Code's proxy to the user's hub, and its failure is one message", async () => {
  await editor.command('LAPA: Download Models');
  await editor.dialog.getByRole('button', { name: 'Download' }).click();
  await editor.notification(/google\/flan-t5-base.*(404|not)/);
  const downloads = requests.filter(({ url }) => url.includes('resolve'));
  expect(new Set(downloads.map(({ via }) => via))).toEqual(new Set(['proxy']));
  expect(downloads[0].url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/google\/flan-t5-base\/resolve\//);

  await editor.command('LAPA: Remove Downloaded Models');
  await editor.dialog.getByRole('button', { name: 'Remove' }).click();
  await editor.notification('LAPA had downloaded no models.');
});

test("Restricted Mode leaves out the workspace's adapters, its choice of adapter and training", async () => {
  await editor.statusBar.getByText('LAPA: general').waitFor();
  await editor.command('LAPA: Fine-Tune Adapter on File');
  await editor.notification('In Restricted Mode LAPA only paraphrases.');
  await editor.page.locator('.activitybar .action-label[aria-label^="LAPA"]').click();
  await adapterRow('general').waitFor();
  expect(await adapterRow('team').count()).toBe(0);
  await editor.screenshot('restricted');

  await editor.page.getByRole('button', { name: 'Manage Workspace Trust' }).waitFor();
  await editor.trust();
  await adapterRow('team, active').waitFor();
  await editor.openFile('a.md');
  await editor.statusBar.getByText('LAPA: team').waitFor();
});

test('the view renames, activates and deletes adapters, and the setting follows', async () => {
  await adapterRow('cut-off, unreadable').waitFor();
  await adapterRow('team').click();
  await editor.page.getByRole('treeitem', { name: /google\/flan-t5-base/ }).waitFor();
  await editor.screenshot('view');

  await fromMenu(adapterRow('team'), 'Rename');
  await editor.input.fill('../x');
  await editor.page.getByText('cannot hold').waitFor();
  await editor.answer('house');
  await adapterRow('house, active').waitFor();
  expect(folderSettings()['lapa.adapter']).toBe('house');

  await editor.command('LAPA: Select Active Adapter');
  await editor.pick('markdown files only');
  await editor.page.getByPlaceholder('for markdown files').waitFor();
  await editor.pick('Any text');
  await adapterRow('general, active').waitFor();
  expect(folderSettings()).toMatchObject({ 'lapa.adapter': 'house', '[markdown]': { 'lapa.adapter': 'general' } });

  await fromMenu(adapterRow('house'), 'Delete');
  // Only an editor without a trash asks.
  await editor.page.addLocatorHandler(editor.dialog, () => editor.page.keyboard.press('Enter'), { times: 1 });
  await adapterRow('house').waitFor({ state: 'detached' });
  await editor.page.removeLocatorHandler(editor.dialog);
  expect(existsSync(join(editor.workspace, '.lapa/adapters/house.safetensors'))).toBe(false);
  await expect.poll(folderSettings).not.toHaveProperty(['lapa.adapter']);
  await expect.poll(editor.userSettings).not.toHaveProperty(['[latex]', 'lapa.adapter']);
});

test('ambiguous columns are asked for with a preview, and the report and bad rows come before training', async () => {
  await editor.command('LAPA: Check File of Pairs');
  await editor.pick('drafts.csv');
  await editor.page.getByPlaceholder('original sentences').waitFor();
  await editor.screenshot('columns');
  await editor.pick('Please click the button to continue.');
  await editor.page.getByPlaceholder('their rewrites').waitFor();
  await editor.pick('Select the button to continue.');
  const report = /Read 2 pairs from drafts\.csv\. Left out: .*\(1\)/;
  await (await editor.notification(report)).getByRole('button', { name: 'Fine-Tune' }).click();
  await editor.page.locator('.quick-input-widget').getByText(report).waitFor();
  await editor.screenshot('report');
  await editor.page.keyboard.press('Escape');

  await editor.command('View: Focus Problems');
  await editor.page.getByRole('treeitem', { name: /Row left out.* line 3 / }).waitFor();
  await editor.page.keyboard.press('ControlOrMeta+J');
});

test('an empty file is one message, in which its name stays text', async () => {
  await editor.command('LAPA: Check File of Pairs');
  await editor.pick('[a]');
  const message = await editor.notification(/\[a\].*\.csv has no pairs/);
  expect(await message.locator('.notification-list-item-message a').count()).toBe(0);
});

test('pairs from the history are opened for review, one click from training', async () => {
  await editor.command('LAPA: Collect Pairs from Git History');
  const found = await editor.notification('Found 1 pair in');
  expect(JSON.parse(editor.read('.lapa/history.jsonl'))).toMatchObject({ source: BEFORE, target: AFTER });
  await expect.poll(async () => (await editor.lines()).join('')).toContain('In order to start');
  await editor.screenshot('collected');
  await found.getByRole('button', { name: 'Fine-Tune' }).click();
  await editor.page.getByText('Read 1 pair from history.jsonl.').waitFor();
});

test('a history with no rewordings is no error', async () => {
  git(editor.workspace, 'checkout', '-q', '--orphan', 'fresh');
  git(editor.workspace, 'commit', '-qm', 'Begin');
  await editor.command('LAPA: Collect Pairs from Git History');
  const message = await editor.notification('There are no pairs to collect');
  expect(await message.locator('.codicon-info').count()).toBe(1);
});

test('meta-training resumes after its worker was killed, and can be stopped', { timeout: 240_000 }, async () => {
  await writeRandomModel(join(editor.workspace, 'tiny'), 'bart');
  const lines = tinyPairs(120).map((pair) => JSON.stringify(pair));
  writeFileSync(join(editor.workspace, 'task-1.jsonl'), lines.slice(0, 60).join('\n'));
  writeFileSync(join(editor.workspace, 'task-2.jsonl'), lines.slice(60).join('\n'));
  const run = (status) => editor.page.getByRole('treeitem', { name: new RegExp(`^start-here.*${status}`) });
  const training = () => editor.notification(/Training "start-here": step \d+ of 100000/);

  await editor.command('LAPA: Meta-Train Adapter on Files');
  await editor.pick('task-1.jsonl');
  await editor.pick('task-2.jsonl');
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await editor.page.getByText(/Read \d+ pairs from 2 files/).waitFor();
  await editor.answer('start-here');
  await training();
  await editor.statusBar.getByText(/start-here \d+%/).waitFor();

  const [, pid] = [...editor.log().matchAll(/Started worker process (\d+)/g)].at(-1);
  process.kill(Number(pid), 'SIGKILL');
  const killed = await editor.notification("LAPA's worker process");
  await killed.getByRole('button', { name: 'Resume' }).click();
  await training();
  await editor.command('LAPA: Stop Training');
  await editor.notification(/Stopped "start-here" at step/);
  await run('stopped').waitFor();
  await editor.command('View: Close All Editors');
});

test('the walkthrough draws its art, and opens the sample', async () => {
  // Its art shows only in a wide editor.
  await editor.page.keyboard.press('ControlOrMeta+B');
  await editor.command('Welcome: Open Walkthrough');
  await editor.pick('Get Started with LAPA');
  await editor.webview().getByText('More suggestions').waitFor();
  await editor.screenshot('walkthrough');
  await editor.page.getByRole('button', { name: 'Open Sample Document' }).click();
  await editor.page.locator('.tab.active', { hasText: 'guide.md' }).waitFor();
});
