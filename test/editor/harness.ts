// A real editor with the packaged extension, driven as a user would drive it.
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inject, vi } from 'vitest';
import { build } from '../../esbuild';
import { createProfile } from '../../scripts/editors/codeServer';
import { launch } from './launch';

export interface EditorOptions {
  /** The workspace's files, by relative path. A `.code-workspace` among them is opened in place of the folder. */
  files?: Record<string, string>;
  /** Fills the workspace folder before the editor starts. */
  prepare?: (workspace: string) => unknown;
  /** The file to open. */
  open?: string;
  /** User settings. */
  settings?: Record<string, unknown>;
  /** Reaches the extension host and its workers. */
  env?: Record<string, string>;
  /** An entry point that is bundled in place of the real worker. */
  worker?: string;
  version?: '1.114' | '1.99';
  restricted?: boolean;
  noFolder?: boolean;
  /** Device pixels for one CSS pixel, for screenshots. */
  scale?: number;
}

/** A workspace, a profile and a copy of the installed extension, all under one temporary folder. */
export async function createInstallation(options: EditorOptions) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'lapa-editor-')));
  const [workspace, profile, extensions] = ['workspace', 'profile', 'extensions'].map((name) => join(home, name));
  mkdirSync(workspace);
  for (const [name, text] of Object.entries(options.files ?? {})) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), text);
  }
  await options.prepare?.(workspace);
  createProfile(profile, {
    'window.dialogStyle': 'custom',
    'window.menuStyle': 'custom',
    'files.simpleDialog.enable': true,
    'security.workspace.trust.startupPrompt': 'never',
    'editor.minimap.enabled': false,
    // While a modal editor has the focus, it swallows F1 and the workbench's other keys.
    'workbench.editor.useModal': 'off',
    ...options.settings,
  });
  cpSync(inject('extensions'), extensions, { recursive: true });
  const extension = join(extensions, inject('extensionName'));
  if (options.worker) await build('worker', { entryPoints: [options.worker], outfile: `${extension}/dist/worker.js` });
  const multiRoot = Object.keys(options.files ?? {}).find((name) => name.endsWith('.code-workspace'));
  const target = {
    folder: options.noFolder ? undefined : workspace,
    workspace: multiRoot && join(workspace, multiRoot),
    openFile: options.open && join(workspace, options.open),
  };
  const remove = () => rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  return { ...options, workspace, profile, extensions, extension, target, remove };
}

/** Starting takes 10 to 20 seconds, so share one editor among a file's tests, and close it in `afterAll`. */
export async function openEditor(options: EditorOptions = {}) {
  const installation = await createInstallation(options);
  const { workspace, extension, profile } = installation;
  const { page, close } = await launch(installation);
  page.setDefaultTimeout(60_000);
  const input = page.locator('.quick-input-box input');
  const rows = page.locator('.quick-input-list .monaco-list-row').filter({ visible: true });
  const userSettingsFile = join(profile, 'data', 'User', 'settings.json');

  const editor = {
    page,
    workspace,
    extension,
    input,
    /** The rows of the open picker. */
    rows,
    notifications: page.locator('.notifications-toasts .notification-list-item'),
    dialog: page.locator('.monaco-dialog-box'),
    statusBar: page.locator('.statusbar'),
    webview: () => page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),

    /** Runs a command from the palette, by its title. */
    async command(title: string) {
      // A page that redraws, as the trust editor does, can take the focus and so close the palette.
      const search = async () => {
        await page.keyboard.press('F1');
        await input.fill(`>${title}`, { timeout: 5000 });
        await editor.row(title).first().waitFor({ timeout: 5000 });
      };
      await vi.waitFor(search, { timeout: 60_000 });
      await editor.pick(title);
    },
    /** The picker's rows that show this text. A recycled row still holds its old detail, but hidden. */
    row: (text: string | RegExp) => rows.filter({ has: page.getByText(text).filter({ visible: true }) }),
    pick: (text: string | RegExp) => editor.row(text).first().click(),
    /** Answers an input box. */
    async answer(text: string) {
      await input.fill(text);
      await page.keyboard.press('Enter');
    },
    async openFile(name: string) {
      await page.keyboard.press('ControlOrMeta+P');
      await input.fill(join(workspace, name));
      await editor.pick(name.split('/').at(-1));
      await page.locator('.editor-instance .monaco-editor.focused').waitFor();
    },
    /** Puts the cursor at a line and column, counted from 1, and selects `length` characters from there. */
    async select(line: number, column: number, length = 0) {
      await page.keyboard.press('Control+G');
      await editor.answer(`:${line}:${column}`);
      await input.waitFor({ state: 'hidden' });
      for (let i = 0; i < length; i++) await page.keyboard.press('Shift+ArrowRight');
    },
    /** The lines that the active editor draws, without any preview. */
    lines: () =>
      page
        .locator('.editor-group-container.active .editor-instance .view-line')
        .evaluateAll((lines) =>
          lines
            .sort((a, b) => parseInt(a.style.top) - parseInt(b.style.top))
            .map((line) => line.textContent.replaceAll('\u00a0', ' ')),
        ),
    read: (name: string) => readFileSync(join(workspace, name), 'utf8'),
    userSettings: () => JSON.parse(readFileSync(userSettingsFile, 'utf8')),
    /** Changes user settings, such as `workbench.colorTheme`. The editor notices within a second or two. */
    configure(settings: Record<string, unknown>) {
      writeFileSync(userSettingsFile, JSON.stringify({ ...editor.userSettings(), ...settings }));
    },
    /** Waits for a notification with this text, and gives it. */
    async notification(text: string | RegExp, timeout?: number) {
      const notification = editor.notifications.filter({ hasText: text }).first();
      await notification.waitFor({ timeout });
      return notification;
    },
    /** Leaves Restricted Mode, and closes every editor. */
    async trust() {
      await editor.statusBar.getByText('Restricted Mode').click();
      await page.getByRole('button', { name: /^Trust\b/ }).first().click();
      await editor.statusBar.getByText('Restricted Mode').waitFor({ state: 'hidden' });
      await editor.command('View: Close All Editors');
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
      await ready();
    },
    /** Saves a picture where `LAPA_SCREENSHOTS` names a folder. */
    async screenshot(name: string) {
      const folder = process.env.LAPA_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
    },
    /** For `afterEach`: takes a picture of a failure, and closes whatever picker or dialog is open. */
    async tidy(task) {
      if (task.result.state === 'fail')
        await editor.screenshot(`failed-${task.name.slice(0, 30).replace(/\W+/g, '-')}`);
      await page.keyboard.press('Escape');
    },
    /** The extension's log. */
    log() {
      const files = readdirSync(profile, { recursive: true }).filter((file) => file.endsWith('LAPA.log'));
      return files
        .sort()
        .map((file) => readFileSync(join(profile, file), 'utf8'))
        .join('');
    },
    async close() {
      await close();
      installation.remove();
    },
  };

  async function ready() {
    await page.locator('.activitybar .action-label[aria-label^="LAPA"]').waitFor({ timeout: 120_000 });
    if (options.open) await page.locator('.tabs-container .tab').first().waitFor();
  }

  try {
    await ready();
  } catch (error) {
    await editor.close();
    throw error;
  }
  return editor;
}
