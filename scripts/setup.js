const fs = require('node:fs');
const path = require('node:path');
const { root, run } = require('./system');

const cli = path.join(root, 'dist', 'cli.js');

/** Installs the dependencies where they are missing or of other versions than the lock file's, then builds. */
async function installAndBuild() {
  if (parseInt(process.versions.node) < 20) throw new Error(`LAPA needs Node 20 or later, not ${process.version}.`);
  if (!dependenciesAreCurrent()) {
    run('npm ci --no-audit --no-fund', [], { shell: true, env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' } });
  }
  await require('./notices').buildWithNotices();
}

function dependenciesAreCurrent() {
  const packagesIn = (file) => JSON.parse(fs.readFileSync(path.join(root, file), 'utf8')).packages;
  // npm writes this record last, so an interrupted install has none.
  const record = 'node_modules/.package-lock.json';
  if (!fs.existsSync(path.join(root, record))) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([name, { version, optional }]) => name === '' || optional || installed[name]?.version === version,
  );
}

/** With no names, the default backbone and the judge. */
function installModels(...names) {
  run(process.execPath, [cli, 'models', 'install', ...names]);
}

module.exports = { cli, installAndBuild, installModels };
