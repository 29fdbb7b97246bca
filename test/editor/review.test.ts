import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { openEditor } from './harness';

const CACHE = 'You can make use of the cache.';
const PUMP = 'Stop the pump. Osei checks it. Then log the result.';
const CAFE = '🧑‍🔬 Café note. The test passed 🎉 today.';
// The first lines would lie under the picker.
const FIRST = 15;
const LINES = [...Array(FIRST - 1).fill(''), CACHE, PUMP, CAFE, 'Show it as it is.', '---'];
const HOSTILE_NAME = '$(alert) [a](b) =1+1';

let editor;
let keyboard;

beforeAll(async () => {
  editor = await openEditor({
    worker: 'test/editor/fixtures/scriptedWorker.ts',
    files: { 'a.md': LINES.join('\n'), 'b.md': 'Another file.' },
    prepare(workspace) {
      mkdirSync(join(workspace, '.lapa/adapters'), { recursive: true });
      copyFileSync(
        'resources/adapters/general.safetensors',
        join(workspace, `.lapa/adapters/${HOSTILE_NAME}.safetensors`),
      );
    },
    open: 'a.md',
    settings: {
      'editor.scrollBeyondLastLine': false,
      'editor.quickSuggestions': false,
      'files.hotExit': 'off',
      // Or its row would appear in the Explorer under a click meant for another file.
      'files.exclude': { hold: true, '.lapa': true },
    },
  });
  keyboard = editor.page.keyboard;
  await editor.statusBar.getByText('LAPA: general').waitFor();
});
afterAll(() => editor?.close());
afterEach(async ({ task }) => {
  await editor.tidy(task);
  release();
  await editor.command('File: Revert File');
  await expect.poll(editor.lines).toEqual(LINES);
});

const hold = () => writeFileSync(join(editor.workspace, 'hold'), '');
const release = () => rmSync(join(editor.workspace, 'hold'), { force: true });
const paraphrase = () => keyboard.press('Control+Alt+P');
const labels = () => editor.rows.locator('.quick-input-list-row:first-child .label-name').allInnerTexts();
const suggestions = async () => (await labels()).filter((label) => /^\S/.test(label));
const line = (offset) => async () => (await editor.lines())[FIRST - 1 + offset];
const activeRow = () => editor.rows.and(editor.page.locator('.focused'));
const title = () => editor.page.locator('.quick-input-title').innerText();

/** The words that the preview strikes out and draws in. */
function preview() {
  return editor.page.locator('.editor-instance .view-line span span').evaluateAll((spans) => {
    const clean = (text) => text.replace(/\s+/g, ' ').trim();
    const struck = spans.filter((span) => getComputedStyle(span).textDecorationLine === 'line-through');
    const drawn = spans.map((span) => getComputedStyle(span, '::after').content).filter((text) => text !== 'none');
    return {
      removed: clean(struck.map((span) => span.textContent).join(' ')),
      added: drawn.map((text) => clean(JSON.parse(text))),
    };
  });
}

async function enterOn(text) {
  await activeRow().filter({ hasText: text }).waitFor();
  await keyboard.press('Enter');
}

test('the picker opens before any suggestion, fills, previews without editing, and is one undo step', async () => {
  hold();
  await editor.select(FIRST, 5);
  await paraphrase();
  await enterOn('Rewriting');
  await editor.screenshot('review-waiting');
  release();
  await expect
    .poll(suggestions)
    .toEqual(['You can use the cache.', 'The cache is there for you.', 'You may use the cache.']);
  expect(await activeRow().innerText()).toMatch(/− make.*− of/s);
  await expect.poll(preview).toEqual({ removed: 'make of', added: [] });
  await keyboard.press('ArrowDown');
  await keyboard.press('ArrowDown');
  await expect.poll(preview).toMatchObject({ added: ['may'] });
  await editor.screenshot('review');
  expect(await editor.lines()).toEqual(LINES);
  expect(await editor.page.locator('.tab.dirty').count()).toBe(0);

  await keyboard.press('Enter');
  await expect.poll(line(0)).toBe('You may use the cache.');
  await expect.poll(preview).toEqual({ removed: '', added: [] });
  await keyboard.press('ControlOrMeta+Z');
  await expect.poll(editor.lines).toEqual(LINES);
  await editor.statusBar.getByText('LAPA: general · CPU').waitFor();
});

test('it offers more suggestions, another strength and another adapter', async () => {
  await editor.select(FIRST, 1);
  await paraphrase();
  await expect.poll(suggestions).toHaveLength(3);
  await editor.pick('More suggestions');
  await activeRow().filter({ hasText: 'Feel free to use the cache.' }).waitFor();
  await editor.pick('More suggestions');
  await editor.rows.getByText('No more suggestions').waitFor();
  await editor.answer('Strength');
  await editor.pick('Restructure it');
  await expect.poll(suggestions).toContain('You can use the cache. (strong)');
  await editor.pick('Adapter');
  await editor.rows.getByText('Any text').waitFor();
  expect(await editor.rows.locator('.codicon-alert').count()).toBe(0);
  await editor.pick('=1+1');
  // The adapter's own row shows its name too, until the page turns.
  await enterOn(/You can use the cache.*=1\+1/);
  await expect.poll(line(0)).toBe(`You can use the cache. (strong, ${HOSTILE_NAME})`);
});

test('several sentences are reviewed one by one, and go in as one undo step', async () => {
  await editor.select(FIRST + 1, 1);
  await keyboard.press('Shift+End');
  await paraphrase();
  await enterOn('Halt the pump.');
  await expect.poll(title).toContain('Sentence 2 of 3');
  await editor.screenshot('review-several');
  await enterOn('No rewrite kept the meaning.');
  await activeRow().filter({ hasText: 'Then record the result.' }).waitFor();
  await keyboard.press('ArrowDown');
  expect(await editor.lines()).toEqual(LINES);
  await enterOn('Afterwards');
  await expect.poll(line(1)).toBe('Halt the pump. Osei checks it. Afterwards, log the result.');
  await editor.statusBar.getByText('Rewrote 2 of 3 sentences; 1 had no suggestion').waitFor();
  await keyboard.press('ControlOrMeta+Z');
  await expect.poll(editor.lines).toEqual(LINES);
});

test('they can be accepted together before they are ready, and Escape keeps what was accepted', async () => {
  hold();
  await editor.select(FIRST + 1, 1);
  await keyboard.press('Shift+End');
  await paraphrase();
  await editor.pick('Accept the best for all 3 sentences');
  await editor.rows.getByText('0 of 3 ready').waitFor();
  release();
  await expect.poll(line(1)).toBe('Halt the pump. Osei checks it. Then record the result.');
  await keyboard.press('ControlOrMeta+Z');
  await expect.poll(line(1)).toBe(PUMP);

  await editor.select(FIRST + 1, 1);
  await keyboard.press('Shift+End');
  await paraphrase();
  await enterOn('Halt the pump.');
  await expect.poll(title).toContain('Sentence 2 of 3');
  await keyboard.press('Escape');
  await expect.poll(line(1)).toBe('Halt the pump. Osei checks it. Then log the result.');
});

test('of a partly selected sentence only the selection changes, or else the whole is offered and marked', async () => {
  await editor.select(FIRST, 9, 'make use of'.length);
  await paraphrase();
  await editor.pick('rely on');
  await expect.poll(line(0)).toBe('You can rely on the cache.');

  await editor.select(FIRST + 1, 6, 'the'.length);
  await paraphrase();
  await editor.rows.getByText('whole sentence').waitFor();
  await enterOn('Halt the pump.');
  await expect.poll(line(1)).toMatch(/^Halt the pump\. Osei/);
});

test('the edit follows its range when lines are added above and another tab is in front', async () => {
  hold();
  await editor.select(FIRST + 2, CAFE.indexOf('test'));
  await paraphrase();
  await editor.rows.getByText('The test passed').waitFor();
  await editor.page.locator('.view-line', { hasText: 'cache' }).click({ position: { x: 1, y: 5 } });
  await keyboard.type('new\n');
  await editor.page.getByRole('treeitem', { name: 'b.md' }).dblclick();
  await expect.poll(editor.lines).toEqual(['Another file.']);
  release();
  await editor.pick('Today the test');
  await editor.input.waitFor({ state: 'hidden' });
  expect(await editor.lines()).toEqual(['Another file.']);
  await editor.page.locator('.tab', { hasText: 'a.md' }).click();
  await expect.poll(line(3)).toBe('🧑‍🔬 Café note. Today the test passed 🎉.');
});

test('it refuses when the text was edited, or its document closed', async () => {
  await editor.select(FIRST, 5);
  await paraphrase();
  await expect.poll(suggestions).toHaveLength(3);
  await editor.page.locator('.view-line', { hasText: 'cache' }).click({ position: { x: 60, y: 5 } });
  await keyboard.type('x');
  await editor.rows.getByText('text was edited meanwhile').waitFor();
  const typed = await line(0)();
  await editor.pick('You can use the cache.');
  await editor.notification('The text was edited meanwhile, so LAPA did not replace it.');
  expect(await line(0)()).toBe(typed);

  await editor.command('File: Revert File');
  await expect.poll(line(0)).toBe(CACHE);
  await editor.select(FIRST, 5);
  await paraphrase();
  await expect.poll(suggestions).toHaveLength(3);
  // The picker lies over the tabs.
  await editor.page.locator('.tab', { hasText: 'a.md' }).locator('.tab-actions a').dispatchEvent('click');
  await editor.page.locator('.tab', { hasText: 'a.md' }).waitFor({ state: 'detached' });
  await editor.pick('You can use the cache.');
  await editor.notification('The document was closed');
  await editor.openFile('a.md');
  expect(await editor.lines()).toEqual(LINES);
});

test('icons, links and HTML in a suggestion stay text', async () => {
  const hostile = '$(alert) and [a](command:x) and <img src=x onerror=alert(1)>';
  await editor.select(FIRST + 3, 1);
  await paraphrase();
  await expect.poll(async () => (await suggestions())[0]?.replaceAll('\u200b', '')).toContain(hostile);
  expect(await editor.rows.locator('.codicon-alert, img, a[data-href]').count()).toBe(0);
  await expect
    .poll(preview)
    .toMatchObject({ added: [expect.stringContaining('$(alert) and [a](command:x) and <img src=x')] });
  await keyboard.press('Enter');
  await expect.poll(line(3)).toBe(`Show ${hostile} as it is.`);
});

test('it is in the context menu and among the code actions, and says when there is no prose', async () => {
  await editor.select(FIRST, 1);
  await keyboard.press('ControlOrMeta+.');
  await editor.page.locator('.action-widget').getByText('Paraphrase with LAPA').waitFor();
  await keyboard.press('Enter');
  await expect.poll(suggestions).toHaveLength(3);
  await keyboard.press('Escape');

  await editor.page.locator('.view-line', { hasText: '---' }).click({ button: 'right', position: { x: 10, y: 5 } });
  await editor.page.getByRole('menuitem', { name: 'Paraphrase Selection' }).hover();
  await keyboard.press('Enter');
  await editor.notification('No prose is selected.');
  expect(await editor.lines()).toEqual(LINES);
});

test('accepted suggestions are kept only once the user agrees, as they stand when saved', async () => {
  const saved = '.lapa/accepted.jsonl';
  const accept = async (offset, text) => {
    await editor.select(FIRST + offset, 1);
    await paraphrase();
    await enterOn(text);
    await expect.poll(line(offset)).toContain(text);
  };
  const save = async () => {
    await keyboard.press('ControlOrMeta+S');
    await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  };
  await accept(3, 'Show $');
  await save();
  expect(existsSync(join(editor.workspace, saved))).toBe(false);

  await editor.command('Notifications: Show Notifications');
  await editor.page.getByRole('button', { name: 'Learn from Use' }).click();
  await keyboard.press('Escape');
  await accept(1, 'Halt the pump.');
  await keyboard.press('ControlOrMeta+Z');
  await accept(0, 'You can use the cache.');
  await editor.select(FIRST, 'You can '.length + 1);
  await keyboard.type('now ');
  await save();
  await expect
    .poll(() =>
      editor
        .read(saved)
        .trim()
        .split('\n')
        .map((each) => JSON.parse(each)),
    )
    .toMatchObject([{ source: CACHE, target: 'You can now use the cache.' }]);
  writeFileSync(join(editor.workspace, 'a.md'), LINES.join('\n'));
});
