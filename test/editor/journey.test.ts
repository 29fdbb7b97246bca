// The main job from end to end: the packaged extension, the real backbone, and the sample as a second folder.
import { cpSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { HOST_TARGET, bindingFolder } from '../../scripts/runtime';
import { openEditor } from './harness';

const SENTENCE = 'Choose the folder that you want to protect.';
const SLOW = { timeout: 600_000 };
let editor;

beforeAll(async () => {
  editor = await openEditor({
    restricted: true,
    files: {
      'both.code-workspace': JSON.stringify({ folders: [{ path: 'first' }, { path: 'sample' }] }),
      'first/a.md': '',
    },
    prepare: (workspace) => cpSync('resources/sample', join(workspace, 'sample'), { recursive: true }),
    open: 'sample/guide.md',
    settings: { 'lapa.training.epochs': 1, 'editor.wordWrap': 'off', '[markdown]': { 'editor.wordWrap': 'off' } },
  });
});
afterEach(({ task }) => editor.tidy(task));
afterAll(() => editor?.close());

async function selectSentence() {
  await editor.page.locator('.tab', { hasText: 'guide.md' }).click();
  const lines = editor.read('sample/guide.md').split('\n');
  const line = lines.findIndex((text) => text.includes(SENTENCE));
  await editor.select(line + 1, lines[line].indexOf(SENTENCE) + 1, SENTENCE.length);
  return line;
}

async function acceptAndUndo(adapter) {
  const line = await selectSentence();
  await editor.command('LAPA: Paraphrase Selection');
  const before = await editor.lines();
  await editor.row(new RegExp(`Adapter.*${adapter}`)).waitFor();
  await editor
    .row(/→|− |\+ /)
    .first()
    .waitFor({ timeout: 90_000 });
  await editor.page.keyboard.press('Enter');
  await expect.poll(async () => (await editor.lines())[line]).not.toBe(before[line]);
  const after = await editor.lines();
  expect(after[line]).toMatch(/^2\. [A-Z].*\.$/);
  expect(after.toSpliced(line, 1)).toEqual(before.toSpliced(line, 1));
  await editor.page.keyboard.press('ControlOrMeta+Z');
  await expect.poll(editor.lines).toEqual(before);
}

test('without its native binding the extension is active, and names the cause', async () => {
  const binding = join(editor.extension, 'dist/node_modules', bindingFolder(HOST_TARGET), 'onnxruntime_binding.node');
  renameSync(binding, `${binding}.removed`);
  try {
    await editor.statusBar.getByText('LAPA: general').waitFor();
    await selectSentence();
    await editor.command('LAPA: Paraphrase Selection');
    await editor.notification(/ONNX Runtime could not load.*onnxruntime_binding\.node/, 90_000);
  } finally {
    renameSync(`${binding}.removed`, binding);
  }
});

test('paraphrasing works in Restricted Mode', async () => {
  await editor.statusBar.getByText('Restricted Mode').waitFor();
  await acceptAndUndo('general');
});

test('fine-tuning on the sample ends in a verdict, one click from active', SLOW, async () => {
  await editor.trust();
  await editor.openFile('sample/guide.md');
  await editor.page.locator('.activitybar .action-label[aria-label^="LAPA"]').click();
  await editor.command('LAPA: Fine-Tune Adapter on File');
  await editor.pick('house-style.csv');
  await editor.page.getByText(/Read \d+ pairs from house-style\.csv/).waitFor();
  await editor.answer('house');
  await editor.notification(/Training "house".*step \d+ of/, SLOW.timeout);
  await editor.screenshot('training');

  const verdict = await editor.notification('"house" is ready.', SLOW.timeout);
  await editor.screenshot('verdict');
  expect(existsSync(join(editor.workspace, 'sample/.lapa/adapters/house.safetensors'))).toBe(true);
  await verdict.getByRole('button', { name: 'Activate' }).click();
  await editor.page.getByRole('treeitem', { name: /^house, active/ }).waitFor();
});

test('a selected sentence is rewritten by the new adapter, accepted, and undone in one step', async () => {
  await acceptAndUndo('house');
});

test("Compare Adapters rewrites a selection with its own folder's adapters", async () => {
  await selectSentence();
  await editor.command('LAPA: Compare Adapters');
  const columns = editor.webview().locator('article');
  await columns.nth(1).locator('ins').first().waitFor({ timeout: 90_000 });
  expect((await columns.locator('h2').allTextContents()).slice(0, 2)).toEqual(['house', 'general']);
});
