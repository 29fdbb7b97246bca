const { editorCache, findProgram, hasDisplay } = require('../system');
const { installCodeServer } = require('./codeServer');

/** The newest VS Code that the tests use, then the oldest that the extension supports. */
const RELEASES = {
  1.114: { desktop: '1.114.0', server: '4.114.0' },
  1.99: { desktop: '1.99.3', server: '4.99.4' },
};
const EDITOR_VERSIONS = Object.keys(RELEASES);

/** The user's own VS Code. */
function findInstalledEditor() {
  const onMac = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  const executable = hasDisplay() && findProgram('code', onMac, 'code-insiders', 'codium');
  return executable ? { kind: 'desktop', executable, installed: true } : undefined;
}

/** Desktop VS Code where it can be shown and downloaded, and otherwise code-server. `LAPA_EDITOR` picks one. */
async function findEditor(version = process.env.LAPA_EDITOR_VERSION ?? EDITOR_VERSIONS[0]) {
  if (!RELEASES[version]) throw new Error(`LAPA_EDITOR_VERSION must be ${EDITOR_VERSIONS.join(' or ')}.`);
  const sources = { desktop: downloadDesktop, server: installCodeServer };
  const problems = [];
  for (const [kind, fetchEditor] of Object.entries(sources)) {
    if ((process.env.LAPA_EDITOR ?? kind) !== kind) continue;
    try {
      return { kind, ...(await fetchEditor(RELEASES[version][kind])) };
    } catch (error) {
      problems.push(`  ${kind}: ${error.message}`);
    }
  }
  const reasons = problems.join('\n') || '  LAPA_EDITOR must be "desktop" or "server".';
  throw new Error(`Neither desktop VS Code ${version} nor code-server could be set up.\n${reasons}`);
}

async function downloadDesktop(version) {
  if (!hasDisplay()) throw new Error('There is no display. Set DISPLAY, or use xvfb-run.');
  const { downloadAndUnzipVSCode } = require('@vscode/test-electron');
  return { version, executable: await downloadAndUnzipVSCode({ version, cachePath: editorCache }) };
}

module.exports = { EDITOR_VERSIONS, findEditor, findInstalledEditor };
