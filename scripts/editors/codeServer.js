// code-server is VS Code's workbench and extension host, served to a browser.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { editorCache, findProgram, run } = require('../system');

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'remote.autoForwardPorts': false,
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
};

function installCodeServer(version) {
  const prefix = path.join(editorCache, `code-server-${version}`);
  const complete = path.join(prefix, 'complete');
  if (!fs.existsSync(complete)) {
    const installer = findProgram('micromamba', 'mamba', 'conda');
    if (!installer) throw new Error('code-server comes from conda-forge: put micromamba, mamba or conda on PATH.');
    console.error(`Installing code-server ${version} in ${prefix}`);
    fs.rmSync(prefix, { recursive: true, force: true });
    const channel = ['--override-channels', '-c', 'conda-forge'];
    run(installer, ['create', '-q', '-y', '-p', prefix, ...channel, `code-server=${version}`]);
    fs.writeFileSync(complete, '');
  }
  return { prefix };
}

/** The `code-server` wrapper takes Node from PATH and leaves its arguments unquoted, so it is bypassed. */
function codeServerCommand({ prefix }, { profile, extensions = path.join(profile, 'extensions'), env }) {
  const entry = path.join(prefix, 'share', 'code-server', 'out', 'node', 'entry.js');
  return {
    command: path.join(prefix, 'bin', 'node'),
    args: [entry, '--user-data-dir', path.join(profile, 'data'), '--extensions-dir', extensions],
    env: { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: profile, XDG_DATA_HOME: profile, ...env },
  };
}

/** Gives a new profile its user settings. */
function createProfile(profile, settings) {
  const file = path.join(profile, 'data', 'User', 'settings.json');
  if (fs.existsSync(file)) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2));
}

/** Serves on a free loopback port. With `restricted`, folders start out untrusted. */
async function startCodeServer(editor, options) {
  createProfile(options.profile);
  const { command, args, env } = codeServerCommand(editor, options);
  const disabled = ['telemetry', 'update-check', 'proxy', 'getting-started-override'];
  if (!options.restricted) disabled.push('workspace-trust');
  args.push('--bind-addr', '127.0.0.1:0', '--auth', options.password ? 'password' : 'none', '--ignore-last-opened');
  const child = spawn(command, [...args, ...disabled.map((feature) => `--disable-${feature}`)], {
    env: { ...env, PASSWORD: options.password },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  // The group holds the extension host and its workers. Being detached, it does not get the terminal's Ctrl+C.
  const endGroup = () => child.exitCode === null && !child.signalCode && process.kill(-child.pid, 'SIGTERM');
  const endings = ['SIGINT', 'SIGTERM', 'SIGHUP', 'exit'];
  for (const ending of endings) process.once(ending, endGroup);
  child.once('exit', () => endings.forEach((ending) => process.off(ending, endGroup)));
  let output = '';
  const host = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => (output += chunk));
    child.stdout.on('data', (chunk) => {
      output += chunk;
      const listening = /HTTP server listening on http:\/\/([\d.:]+)\//.exec(output);
      if (listening) resolve(listening[1]);
    });
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  async function stop() {
    endGroup();
    await exited;
  }
  return { host, stop };
}

/** `paths` are the workbench's own options, such as `openFile` and `extensionTestsPath`. */
function workbenchUrl({ host }, { folder, workspace, ...paths }) {
  const payload = Object.entries(paths)
    .filter(([, file]) => file)
    .map(([option, file]) => [option, `vscode-remote://${host}${encodeURI(file)}`]);
  const query = new URLSearchParams({
    ...(workspace ? { workspace } : folder ? { folder } : { ew: 'true' }),
    payload: JSON.stringify([...payload, ['skipWelcome', 'true']]),
  });
  return `http://${host}/?${query}`;
}

module.exports = { installCodeServer, codeServerCommand, createProfile, startCodeServer, workbenchUrl };
