// npm runs this after installing a checkout, before `npm pack`, and when it installs from a git URL.
const fs = require('node:fs');
const path = require('node:path');
const { buildWithNotices } = require('./notices');
const { HOST_TARGET, bindingFolder, copyRuntime } = require('./runtime');
const { root, main } = require('./system');

main(async () => {
  if (!fs.existsSync(path.join(root, 'node_modules', bindingFolder(HOST_TARGET)))) {
    throw new Error(`ONNX Runtime has no build for ${HOST_TARGET}. LAPA runs on Windows, Linux and Apple Silicon.`);
  }
  await buildWithNotices();
  copyRuntime(HOST_TARGET, path.join(root, 'dist'));
});
