// Sets up what the engines' conformance suite runs on: a software Vulkan driver, and TensorFlow's CPU library.
const fs = require('node:fs');
const path = require('node:path');
const { editorCache, findProgram, main, run } = require('./system');

const TENSORFLOW_PACKAGE = '@tensorflow/tfjs-node-gpu';
const cache = path.dirname(editorCache);
const tensorFlowFolder = path.join(cache, 'tensorflow-4.22.0');
const lavapipeFolder = path.join(cache, 'lavapipe');
const bindingPackage = path.join(tensorFlowFolder, 'node_modules', TENSORFLOW_PACKAGE);
const binding = path.join(bindingPackage, 'lib', 'napi-v8', 'tfjs_binding.node');

/** A runtime path that holds TensorFlow, if there is one. */
function findTensorFlow() {
  return process.env.LAPA_TEST_TENSORFLOW ?? (fs.existsSync(binding) ? tensorFlowFolder : undefined);
}

/** The description of a software Vulkan driver: Chromium's, or Mesa's. */
function findVulkanDriver() {
  const browsers = ['/usr/lib/chromium', '/opt/google/chrome'];
  const mesa = path.join(lavapipeFolder, 'share', 'vulkan', 'icd.d');
  return [
    ...browsers.map((folder) => path.join(folder, 'vk_swiftshader_icd.json')),
    ...(fs.existsSync(mesa) ? fs.readdirSync(mesa).map((name) => path.join(mesa, name)) : []),
  ].find((file) => fs.existsSync(file));
}

function installFromCondaForge(prefix, specification) {
  const installer = findProgram('micromamba', 'mamba', 'conda');
  if (!installer) throw new Error(`${specification} comes from conda-forge: put micromamba, mamba or conda on PATH.`);
  fs.rmSync(prefix, { recursive: true, force: true });
  run(installer, ['create', '-q', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', specification]);
}

/** The package's own install script would download a CUDA build, so its binding is compiled here for a CPU one. */
function installTensorFlow() {
  const library = path.join(tensorFlowFolder, 'library');
  fs.mkdirSync(tensorFlowFolder, { recursive: true });
  installFromCondaForge(library, 'libtensorflow=2.13.*=cpu*');
  // Only the binding's source is needed, and none of the package's dependencies.
  run('npm', ['pack', '--silent', `${TENSORFLOW_PACKAGE}@4.22.0`], { cwd: tensorFlowFolder });
  const archive = path.join(tensorFlowFolder, 'tensorflow-tfjs-node-gpu-4.22.0.tgz');
  fs.mkdirSync(path.dirname(binding), { recursive: true });
  run('tar', ['-xzf', archive, '--strip-components=1', '-C', bindingPackage]);

  const nodeHeaders = path.join(fs.realpathSync(process.execPath), '..', '..', 'include', 'node');
  const sources = ['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => path.join(bindingPackage, 'binding', name));
  run('g++', [
    ...['-std=c++17', '-shared', '-fPIC', '-w', '-DNODE_GYP_MODULE_NAME=tfjs_binding', '-o', `${binding}.partial`],
    ...[`-I${library}/include`, `-I${nodeHeaders}`, ...sources],
    ...[`-L${library}/lib`, `-Wl,-rpath,${library}/lib`, '-ltensorflow', '-ltensorflow_framework'],
  ]);
  fs.renameSync(`${binding}.partial`, binding);
}

/** A failure is reported and left to the suite, which knows whether this machine may do without. */
function installEngines() {
  if (process.platform !== 'linux') return;
  const steps = [
    ['a software Vulkan driver', findVulkanDriver, () => installFromCondaForge(lavapipeFolder, 'mesa-lavapipe')],
    ['TensorFlow', findTensorFlow, installTensorFlow],
  ];
  for (const [name, find, install] of steps) {
    if (find()) continue;
    console.error(`Installing ${name} in ${cache}`);
    try {
      install();
    } catch (error) {
      console.error(`Could not install ${name}: ${error.message}`);
    }
  }
}

module.exports = { findTensorFlow, findVulkanDriver, installEngines };

if (require.main === module) main(installEngines);
