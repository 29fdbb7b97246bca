// `npm run package [-- TARGET...]` writes one VSIX for each platform, and checks what is inside.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { HOST_TARGET, bindingFolder, copyRuntime } = require('./runtime');
const { installAndBuild } = require('./setup');
const { root, main } = require('./system');

const TARGETS = ['win32-x64', 'linux-x64', 'linux-arm64', 'darwin-arm64'];
const MAX_BYTES = 60e6;

/** Packages the built extension from a staging folder, since each target has its own runtime. */
async function packageExtension(folder, target = HOST_TARGET) {
  const { createVSIX, listFiles, PackageManager } = require('@vscode/vsce');
  const { name, version } = require('../package.json');
  const packagePath = path.join(folder, `${name}-${target}-${version}.vsix`);
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'lapa-vsix-'));
  try {
    for (const file of [...(await listFiles({ cwd: root, packageManager: PackageManager.None })), '.vscodeignore']) {
      fs.cpSync(path.join(root, file), path.join(stage, file));
    }
    copyRuntime(target, path.join(stage, 'dist'));
    const unpublished = { allowMissingRepository: true, rewriteRelativeLinks: false };
    await createVSIX({ cwd: stage, target, packagePath, dependencies: false, ...unpublished });
  } finally {
    fs.rmSync(stage, { recursive: true });
  }
  await checkPackage(packagePath, target);
  return packagePath;
}

/** vsce succeeds whatever it packed, even with no binding or another platform's. */
async function checkPackage(packagePath, target) {
  const files = [];
  await require('@vscode/vsce/out/zip').readZip(packagePath, (file) => {
    files.push(file.replace(/^extension\//, ''));
    return false;
  });
  const native = `dist/node_modules/${bindingFolder(target)}/`;
  const library = { win32: 'onnxruntime.dll', linux: 'libonnxruntime.so.1', darwin: 'libonnxruntime.1.dylib' };
  const required = [
    ...['extension', 'worker', 'panel'].map((bundle) => `dist/${bundle}.js`),
    `${native}onnxruntime_binding.node`,
    native + library[target.split('-')[0]],
    'dist/node_modules/onnxruntime-common/dist/cjs/index.js',
    ...fs.readdirSync(path.join(root, 'resources', 'adapters')).map((file) => `resources/adapters/${file}`),
    'license.txt',
    'notices.md',
    'dist/third-party-licenses.txt',
  ];
  const isStray = (file) =>
    /^(src|test|resources\/corpus)\/|\.(ts|map)$/.test(file) || (file.includes('/bin/') && !file.startsWith(native));
  const { size } = fs.statSync(packagePath);
  const problems = [
    ...required.filter((file) => !files.includes(file)).map((file) => `lacks ${file}`),
    ...files.filter(isStray).map((file) => `should not hold ${file}`),
    ...(size < MAX_BYTES ? [] : [`has ${size} bytes, and the limit is ${MAX_BYTES}`]),
  ];
  if (problems.length > 0) throw new Error(`${path.basename(packagePath)} ${problems.join('; ')}.`);
}

module.exports = { packageExtension, TARGETS };

if (require.main === module) {
  main(async () => {
    const targets = process.argv.length > 2 ? process.argv.slice(2) : TARGETS;
    await installAndBuild();
    for (const target of targets) await packageExtension(root, target);
  });
}
