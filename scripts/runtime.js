// ONNX Runtime ships inside dist/ and not as a dependency. As a dependency it would bring every platform's
// binaries, and its install script would download CUDA.
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('./system');

const HOST_TARGET = `${process.platform}-${process.arch}`;

/** The folder of a target's native files, relative to `node_modules`. */
function bindingFolder(target) {
  return `onnxruntime-node/bin/napi-v6/${target.replace('-', '/')}`;
}

function copyRuntime(target, dist) {
  const destination = path.join(dist, 'node_modules');
  fs.rmSync(destination, { recursive: true, force: true });
  const parts = ['package.json', 'dist'].map((part) => `onnxruntime-node/${part}`);
  parts.push('onnxruntime-common/package.json', 'onnxruntime-common/dist/cjs', bindingFolder(target));
  // The fully versioned dylib is a second copy of the one that the binding loads.
  const unneeded = /\.map$|\.d\.ts$|\.\d+\.\d+\.\d+\.dylib$|providers_(cuda|tensorrt)/;
  for (const part of parts) {
    fs.cpSync(path.join(root, 'node_modules', part), path.join(destination, part), {
      recursive: true,
      filter: (file) => !unneeded.test(file),
    });
  }
}

module.exports = { HOST_TARGET, bindingFolder, copyRuntime };
