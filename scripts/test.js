// `npm test` sets up what the tests need and runs them all. Arguments go to vitest.
const path = require('node:path');
const { findBrowser } = require('./editors/browser');
const { EDITOR_VERSIONS, findEditor } = require('./editors/find');
const { installEngines } = require('./engines');
const { installAndBuild, installModels } = require('./setup');
const { root, finishWith, main } = require('./system');

main(async () => {
  await installAndBuild();
  installModels('google/flan-t5-base', 'facebook/bart-base', 'cross-encoder/nli-MiniLM2-L6-H768');
  for (const version of EDITOR_VERSIONS) {
    const editor = await findEditor(version);
    if (editor.kind === 'server') findBrowser();
  }
  installEngines();
  finishWith(path.join(root, 'node_modules', 'vitest', 'vitest.mjs'), ['run', ...process.argv.slice(2)], root);
});
