// What the scripts need from the machine. It must load before `npm ci` has run.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.dirname(__dirname);

/** Downloaded editors live outside the checkout, so that every clone shares them. */
const editorCache = path.join(
  process.env.XDG_CACHE_HOME ?? process.env.LOCALAPPDATA ?? path.join(os.homedir(), '.cache'),
  'lapa',
  'editors',
);

/** Runs a step of the set-up. Its output goes to stderr, since stdout is for results. */
function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) throw new Error(`${[command, ...args].join(' ')} failed${error ? `: ${error.message}` : '.'}`);
}

/** Hands the terminal to a Node script, and ends with its exit code. */
function finishWith(script, args, cwd) {
  process.exitCode = spawnSync(process.execPath, [script, ...args], { cwd, stdio: 'inherit' }).status ?? 1;
}

/** The first of the programs that is installed. Each is a name on PATH or an absolute path. */
function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending))))
    .find((file) => fs.existsSync(file));
}

function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Runs a script's body, and reports a failure without a stack. */
async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}

module.exports = { root, editorCache, run, finishWith, findProgram, hasDisplay, main };
