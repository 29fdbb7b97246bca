const { parseArgs } = require('node:util');
const esbuild = require('esbuild');

const node = {
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  external: ['vscode', 'onnxruntime-node'],
};

/** One bundle for each process. */
const bundles = {
  cli: { ...node, entryPoints: ['src/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } },
  worker: { ...node, entryPoints: ['src/worker/main.ts'] },
  extension: { ...node, entryPoints: ['src/extension/main.ts'] },
  panel: { platform: 'browser', target: 'es2022', format: 'iife', entryPoints: ['src/panel/main.ts'] },
};

function build(name, options = {}) {
  return esbuild.build({
    ...bundles[name],
    absWorkingDir: __dirname,
    outfile: `dist/${name}.js`,
    bundle: true,
    minifyWhitespace: true,
    minifySyntax: true,
    logLevel: 'warning',
    ...options,
  });
}

function buildAll(names = Object.keys(bundles), options = {}) {
  return Promise.all(names.map((name) => build(name, options)));
}

module.exports = { build, buildAll, bundles };

if (require.main === module) {
  const { values, positionals } = parseArgs({ options: { sourcemap: { type: 'boolean' } }, allowPositionals: true });
  buildAll(positionals.length > 0 ? positionals : undefined, values).catch(() => process.exit(1));
}
