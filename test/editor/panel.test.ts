import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { runJob } from '../../src/jobs';
import { preparedFolder } from '../../src/weights/hub';
import { adapterPath, findAdapter } from '../../src/workspace/adapters';
import { listRuns, readRunEvents, runsFolder } from '../../src/workspace/runs';
import { corruptRun, failedRun, HOSTILE, logSteps, oversizedRun, runningRun } from '../panel/fixtures';
import { tinyPairs, writeRandomModel } from '../support/tinyModels';
import { openEditor } from './harness';

const SENTENCE = 'The user can open the folder at any time.';
const HOSTILE_NAME = '$(alert) [a](b) =1+1';
const csv = (pairs) => `source,target\n${pairs.map(({ source, target }) => `${source},${target}\n`).join('')}`;

let backbone;
let prepared;
let editor;
let panel;
let keyboard;
const violations = [];

const job = (workspace, name, request) =>
  runJob(name, request, {
    workspace,
    resources: resolve('resources'),
    runtime: { device: 'cpu', threads: 1 },
    emit() {},
    signal: new AbortController().signal,
  });

beforeAll(async () => {
  backbone = await writeRandomModel(mkdtempSync(join(tmpdir(), 'lapa-panel-')), 'bart');
  editor = await openEditor({
    worker: 'test/editor/panelWorker.ts',
    files: {
      'a.md': `# Title\n\n${SENTENCE}`,
      'pairs.csv': csv(tinyPairs(60)),
      'short.csv':
        'source,target\nstart it now,begin now\n=1+1 is big,large sum\n<img src=x onerror=alert(1)> stop,end it\n',
      'many.csv': '',
      'drafts.csv': 'one,two,three\nwe start it now,we begin it now,we open it now\nwe stop it,we end it,we close it\n',
      hold: '',
    },
    async prepare(workspace) {
      for (const [seed, name] of ['brief', 'formal', 'house'].entries()) {
        await job(workspace, 'fineTune', {
          name,
          seed,
          backbone,
          file: { path: 'pairs.csv' },
          epochs: 1 + seed,
          learningRate: 0.01,
          assess: false,
        });
      }
      prepared = preparedFolder(findAdapter({ workspace, resources: 'resources' }, 'house').metadata.backbone);
      copyFileSync(adapterPath({ workspace }, 'house'), join(workspace, `.lapa/adapters/${HOSTILE_NAME}.safetensors`));
      rmSync(runsFolder(workspace), { recursive: true });
    },
    settings: {
      'lapa.backbone': backbone,
      'lapa.training.from': 'brief',
      'lapa.training.epochs': 6,
      'lapa.device': 'cpu',
      'lapa.threads': 1,
      '[markdown]': { 'editor.wordWrap': 'off' },
    },
  });
  await editor.openFile('a.md');
  await editor.statusBar.getByText('LAPA: general').waitFor({ timeout: 90_000 });
  await editor.command('View: Close All Editors');
  panel = editor.webview();
  keyboard = editor.page.keyboard;
  editor.page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()),
  );
});
afterEach(async ({ task }) => {
  if (task.result.state === 'fail') await editor.screenshot(`failed-${task.id}`);
});
afterAll(async () => {
  if (editor) rmSync(join(editor.workspace, 'hold'), { force: true });
  await editor?.close();
  for (const folder of [backbone, prepared]) if (folder) rmSync(folder, { recursive: true });
});

const button = (name) => panel.getByRole('button', { name, exact: true });
const texts = (selector) => () => panel.locator(selector).allTextContents();
const facts = async () => Object.fromEntries(await cells(panel.locator('.facts > div')));
const cells = (rows) => rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
const table = (name) => () => cells(panel.getByRole('group', { name, exact: true }).locator('tr'));

/** How many pixels of the first chart have one of the theme's chart colors. */
function pixels(color) {
  return panel
    .locator('canvas')
    .first()
    .evaluate((canvas, color) => {
      const probe = document.createElement('canvas').getContext('2d');
      probe.fillStyle = getComputedStyle(document.body).getPropertyValue(`--vscode-charts-${color}`);
      probe.fillRect(0, 0, 1, 1);
      const wanted = new Uint32Array(probe.getImageData(0, 0, 1, 1).data.buffer)[0];
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === wanted).length;
    }, color);
}

/** Presses Tab until the control has the focus, and then `key`. */
async function byKeyboard(control, key = 'Enter', tab = 'Tab') {
  await control.waitFor();
  for (let presses = 0; !(await control.evaluate((element) => element.matches(':focus'))); presses++) {
    expect(presses).toBeLessThan(30);
    await keyboard.press(tab);
  }
  await keyboard.press(key);
}

describe('metrics', () => {
  test('a live run is drawn, stopped, resumed and judged', async () => {
    await editor.command('LAPA: Show Metrics');
    await button('Fine-Tune Adapter on File…').click();
    await editor.pick('pairs.csv');
    await editor.page.getByText('Fine-Tune Adapter: Name').waitFor();
    await editor.answer('live');
    await expect
      .poll(facts, { timeout: 90_000 })
      .toMatchObject({
        Step: expect.stringMatching(/^12 of \d+$/),
        Speed: expect.stringMatching(/^[\d.]+ pairs\/s$/),
        'Time left': expect.stringMatching(/^\d+ (s|min)$/),
        Device: expect.stringContaining('cpu'),
      });
    expect(await pixels('blue')).toBeGreaterThan(50);
    expect(await panel.locator('.sample').count()).toBe(3);

    await button('Stop').click();
    await button('Stopping…').waitFor();
    rmSync(join(editor.workspace, 'hold'));
    await button('Resume').click();
    await panel.getByRole('region', { name: 'Verdict' }).waitFor({ timeout: 90_000 });

    const { events } = readRunEvents(editor.workspace, listRuns(editor.workspace)[0].id);
    const logged = (type) =>
      events.filter((event) => event.type === type).map(({ step, loss }) => [String(step), loss.toFixed(3)]);
    for (const summary of await panel.getByText('Show as a table').all()) await summary.press('Enter');
    await expect.poll(table('Training loss by step')).toEqual([['Step', 'live'], ...logged('step')]);
    await expect.poll(table('Validation loss by step')).toEqual([['Step', 'live'], ...logged('validation')]);
    expect((await facts())['Best checkpoint']).toContain(`Step ${events.findLast(({ best }) => best).step},`);
    expect(await texts('.verdict .prose')()).toEqual([events.at(-1).verdict.summary]);
    expect(await texts('.verdict tbody th')()).toEqual(['live', 'brief (parent)', 'Copy baseline']);

    await panel.getByRole('slider').press('Home');
    await expect.poll(texts('.sample-step')).toEqual([`Step ${events.find(({ samples }) => samples).step}`]);
    await button('Activate').click();
    await button('Active').waitFor();
    expect(JSON.parse(editor.read('.vscode/settings.json'))['lapa.adapter']).toBe('live');
    for (const [adapter, label] of [['brief', 'Activate'], ['.lapa/adapters/live.safetensors', 'Active']]) {
      writeFileSync(join(editor.workspace, '.vscode/settings.json'), JSON.stringify({ 'lapa.adapter': adapter }));
      await button(label).waitFor();
    }
    await editor.command('Notifications: Clear All Notifications');
  });

  test('follows and stops a run of another process, whose name stays text', async () => {
    const run = runningRun(editor.workspace, { name: HOSTILE, kind: 'meta-train', step: 20 });
    await expect.poll(texts('h1:visible')).toEqual([HOSTILE]);
    logSteps(run, 20, 30, 100);
    await expect.poll(facts).toMatchObject({ Step: '30 of 100', 'Time left': '2 min' });
    expect((await table('Validation loss by step')())[0]).toEqual([
      'Step',
      `${HOSTILE}, before adaptation`,
      `${HOSTILE}, after adaptation`,
    ]);
    expect(await panel.locator('img, a').count()).toBe(0);
    await button('Stop').click();
    await expect.poll(() => run.stopRequested()).toBe(true);
    run.append({ type: 'stopped', step: 30 });
    await expect.poll(texts('.status')).toEqual(['Stopped']);
  });

  test('names a corrupt run, overlays the rest, and comes back after a reload', async () => {
    corruptRun(editor.workspace);
    oversizedRun(editor.workspace);
    failedRun(editor.workspace);
    await byKeyboard(panel.getByRole('button', { name: /^failed/ }));
    await expect.poll(texts('[role=alert]')).toEqual([expect.stringContaining('Training diverged')]);
    await byKeyboard(panel.getByRole('checkbox', { name: /Overlay oversized/ }), 'Space');
    await byKeyboard(panel.getByRole('checkbox', { name: /Overlay corrupt/ }), 'Space');
    const legend = ['failed', 'oversized', 'A point is the mean of up to 250 values'];
    await expect
      .poll(texts('.notice.warning'))
      .toEqual([expect.stringMatching(/^Run corrupt is not drawn.*is damaged/)]);
    expect(await texts('figure:first-child .legend li')()).toEqual(legend);

    await editor.reload();
    await expect.poll(texts('figure:first-child .legend li'), { timeout: 60_000 }).toEqual(legend);
    await expect.poll(() => pixels('yellow')).toBeGreaterThan(50);
    await editor.command('View: Close All Editors');
  });
});

describe('comparison', () => {
  const adapter = (name) => panel.getByRole('checkbox', { name, exact: true });
  const apply = (name) => button(`Apply the rewrite by ${name}`);
  const lines = async () => {
    await editor.page.locator('.tab', { hasText: 'a.md' }).click();
    return editor.lines();
  };

  async function choose(...names) {
    const chosen = () =>
      panel.locator('[aria-label=Adapters] :checked').evaluateAll((boxes) => boxes.map((box) => box.value));
    await adapter('house').waitFor();
    for (const name of [...(await chosen()), ...names]) await adapter(name).press('Space');
    await expect.poll(chosen).toEqual(expect.arrayContaining(names));
  }

  async function compareOn(file) {
    await button('Choose File…').click();
    await editor.pick(file);
    await expect.poll(texts('.file-name')).toEqual([file]);
    await button('Compare').click();
  }

  test('three adapters rewrite a selection, and each can be applied in its place', async () => {
    await editor.openFile('a.md');
    await editor.select(3, 5, 4);
    await editor.command('LAPA: Compare Adapters');
    await choose('house', 'formal', 'brief');
    await byKeyboard(button('Compare'));
    await apply('brief').waitFor();
    await expect.poll(texts('article h2')).toEqual(['house', 'formal', 'brief']);
    expect(await texts('article del')()).toEqual(['user', 'folder', 'can open', 'at any time']);
    expect(await texts('article ins')()).toEqual(['customer', 'directory', 'is able to access']);

    await lines();
    await editor.select(1, 1);
    await keyboard.press('Enter');
    await apply('house').click();
    await expect.poll(lines).toEqual(['', '# Title', '', 'The customer can open the directory at any time.']);
    await apply('brief').click();
    await expect.poll(lines).toContain('The user can open the folder.');
    await keyboard.press('ControlOrMeta+Z');
    await keyboard.press('ControlOrMeta+Z');
    await expect.poll(lines).toContain(SENTENCE);
    await apply('formal').click();
    await expect.poll(lines).toContain('The user is able to access the folder at any time.');

    await editor.select(4, 5);
    await keyboard.type('1 ');
    await apply('house').click();
    await editor.notification('has changed');
    expect(await lines()).toContain('The 1 user is able to access the folder at any time.');
    await editor.command('Notifications: Clear All Notifications');
  });

  test('typed text stays text, and its rewrite goes to the cursor', async () => {
    await editor.select(1, 1);
    await choose('house', HOSTILE_NAME);
    await panel.getByRole('textbox', { name: 'Text' }).fill('<b>user</b>');
    await keyboard.press('Control+Enter');
    await button(`Insert the rewrite by ${HOSTILE_NAME}`).waitFor();
    expect(await panel.locator('img, a, b').count()).toBe(0);
    expect((await texts('.rewrite')())[1]).toContain('$(alert) [a](command:x) =1+1');
    await button('Insert the rewrite by house').click();
    await expect.poll(lines).toContain('<b>customer</b>');
    await editor.command('View: Revert and Close Editor');
  });

  test('three two-word references are scored as the job scores them, with warnings', async () => {
    const adapters = ['house', 'formal', 'brief'];
    await choose(...adapters);
    await panel.getByRole('radio', { name: 'On text' }).press('ArrowRight');
    await panel.getByRole('checkbox', { name: 'Raw output' }).check();
    await compareOn('short.csv');
    const { systems, signature, warnings } = await job(editor.workspace, 'compare', {
      adapters,
      file: { path: 'short.csv' },
      raw: true,
    });
    await panel.getByText('3 examples from short.csv').waitFor();
    expect(warnings).toHaveLength(2);
    expect(await texts('.scores .notice')()).toEqual(warnings);
    expect(await texts('.signature')()).toEqual([signature]);
    const drawn = (system) =>
      ['ibleu', 'bleu2', 'bleu4', 'selfBleu', 'rouge1', 'rouge2'].map(
        (key) => system[key].toFixed(1) + system.intervals[key].map((end) => end.toFixed(1)).join(' to '),
      );
    expect((await table('Scores')()).slice(1).map((row) => row.slice(0, 7))).toEqual(
      systems.map((system, index) => [adapters[index] ?? 'Copy baseline', ...drawn(system)]),
    );
    expect(await table('Differences in iBLEU')()).toHaveLength(1 + 6);
    expect(await texts('.example .source')()).toContain('<img src=x onerror=alert(1)> stop');
    expect(await panel.locator('img').count()).toBe(0);
  });

  test('the columns of an ambiguous file are asked for once', async () => {
    await compareOn('drafts.csv');
    await editor.page.getByPlaceholder('original sentences').waitFor();
    await editor.pick('we start it now');
    await editor.page.getByPlaceholder('their rewrites').waitFor();
    await editor.pick('we begin it now');
    await panel.getByText('2 examples from drafts.csv').waitFor();
    writeFileSync(join(editor.workspace, 'drafts.csv'), `${editor.read('drafts.csv')}we use it,we need it,we can\n`);
    await button('Compare').click();
    await panel.getByText('3 examples from drafts.csv').waitFor();
  });

  test('5,000 examples are paged, sorted, searched and exported, and outlast a reload', async () => {
    await compareOn('many.csv');
    await expect.poll(texts('.range')).toEqual(['1–25 of 5,000']);
    const desks = async () =>
      (await texts('.example .source')()).slice(0, 2).map((source) => Number(/\d+/.exec(source)));
    expect(await desks()).toEqual([1, 4]);
    await panel.getByRole('combobox', { name: 'Order of examples' }).selectOption('file');
    await button('Next page').press('Enter');
    await expect.poll(desks).toEqual([26, 27]);
    await panel.getByRole('textbox', { name: 'Search examples' }).pressSequentially('4999 access');
    await expect.poll(desks).toEqual([4999]);

    await button('Export CSV…').click();
    await expect.poll(() => editor.input.inputValue()).toMatch(/comparison\.csv$/);
    await keyboard.press('Enter');
    await editor.page.locator('.tab', { hasText: 'comparison.csv' }).waitFor();
    expect(editor.read('pairs-comparison.csv').trim().split('\r\n')).toEqual([
      expect.stringContaining('"house","formal","brief"'),
      expect.stringMatching(/^"4999","The user of desk 4999/),
    ]);

    await editor.reload();
    await expect.poll(texts('.range'), { timeout: 60_000 }).toEqual(['1–25 of 5,000']);
    expect(await adapter('formal').isChecked()).toBe(true);
  });

  test('the page breaks no rule of its policy, which refuses an injected script', async () => {
    expect(violations).toEqual([]);
    const ran = await panel.locator('body').evaluate((body) => {
      body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
      return 'ran' in window;
    });
    expect(ran).toBe(false);
    await expect.poll(() => violations).toHaveLength(1);
  });
});
