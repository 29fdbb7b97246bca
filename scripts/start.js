// `npm start` opens the sample workspace in an editor. `npm start -- ARGUMENTS` runs the CLI.
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { startCodeServer, workbenchUrl } = require('./editors/codeServer');
const { findEditor, findInstalledEditor } = require('./editors/find');
const { cli, installAndBuild, installModels } = require('./setup');
const { root, run, finishWith, main } = require('./system');

const profile = path.join(root, '.cache', 'editor');
const workspace = path.join(root, '.cache', 'sample');

main(async () => {
  await installAndBuild();
  const args = process.argv.slice(2);
  if (args.length > 0) return finishWith(cli, args, process.env.INIT_CWD);

  const editor = findInstalledEditor() ?? (await findEditor());
  installModels();
  // A copy keeps the checkout clean. Edits and adapters from an earlier start stay.
  fs.cpSync(path.join(root, 'resources', 'sample'), workspace, { recursive: true, force: false });
  const document = path.join(workspace, 'guide.md');
  if (editor.kind === 'desktop') openDesktop(editor, document);
  else await serve(editor, document);
});

function openDesktop({ executable, installed }, document) {
  const ownProfile = installed ? [] : [`--user-data-dir=${profile}`, '--disable-workspace-trust'];
  const args = [`--extensionDevelopmentPath=${root}`, ...ownProfile, workspace, document];
  console.log('Opening VS Code. Put the cursor in a sentence and press Ctrl+Alt+P.');
  // On Windows the `code` command is a batch file, which only a shell can start.
  if (!executable.endsWith('.cmd')) run(executable, args);
  else run([executable, ...args].map((part) => `"${part}"`).join(' '), [], { shell: true });
}

async function serve(editor, document) {
  // The editor has a terminal, and every user of this machine can reach a loopback port.
  const password = randomBytes(6).toString('hex');
  const server = await startCodeServer(editor, { profile, password });
  const url = workbenchUrl(server, { folder: workspace, openFile: document, extensionDevelopmentPath: root });
  console.log(`VS Code is running as a local server. Open this address in a browser:\n\n  ${url}\n`);
  console.log(`The password is ${password}`);
  console.log('Put the cursor in a sentence and press Ctrl+Alt+P. Ctrl+C here stops the server.');
}
