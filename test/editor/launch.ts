// Starts desktop VS Code or code-server, whichever this machine can have.
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { _electron, chromium } from 'playwright-core';
import { findBrowser } from '../../scripts/editors/browser';
import { startCodeServer, workbenchUrl } from '../../scripts/editors/codeServer';
import { findEditor } from '../../scripts/editors/find';

const VIEWPORT = { width: 1280, height: 800 };
const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Opens a window, and gives its page. */
export async function launch(options) {
  const editor = await findEditor(options.version);
  if (editor.kind === 'server') return launchServer(editor, options);
  const app = await _electron.launch({
    executablePath: editor.executable,
    args: desktopArguments(options),
    env: { ...process.env, ...options.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  const page = await app.firstWindow();
  await page.setViewportSize(VIEWPORT);
  return { page, close: () => app.close() };
}

/** Runs a module's `run()` inside the extension host, and resolves when the host has ended. */
export async function runInHost(options, extensionDevelopmentPath, extensionTestsPath) {
  const editor = await findEditor(options.version);
  const paths = { extensionDevelopmentPath, extensionTestsPath };
  if (editor.kind === 'desktop') {
    delete process.env.ELECTRON_RUN_AS_NODE;
    const launchArgs = desktopArguments(options);
    await runTests({ ...paths, vscodeExecutablePath: editor.executable, launchArgs, extensionTestsEnv: options.env });
    return;
  }
  let window;
  await new Promise((onExit, reject) => {
    window = launchServer(editor, options, paths, onExit);
    window.catch(reject);
  });
  await (await window).close();
}

function desktopArguments({ profile, extensions, restricted, target }) {
  return [
    ...[target.workspace ?? target.folder, target.openFile].filter(Boolean),
    `--user-data-dir=${join(profile, 'data')}`,
    `--extensions-dir=${extensions}`,
    ...['--no-sandbox', '--skip-welcome', '--skip-release-notes', '--disable-updates'],
    ...(restricted ? [] : ['--disable-workspace-trust']),
  ];
}

async function launchServer(editor, options, paths = {}, onExit = () => {}) {
  const browser = await chromium.launch({ executablePath: findBrowser(), args: BROWSER_FLAGS });
  let server;
  const close = async () => {
    await browser.close();
    await server?.stop();
  };
  try {
    server = await startCodeServer(editor, options);
    const page = await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor: options.scale });
    await page.exposeFunction('codeAutomationLog', () => {});
    await page.exposeFunction('codeAutomationExit', onExit);
    await page.goto(workbenchUrl(server, { ...options.target, ...paths }), { timeout: 120_000 });
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}
