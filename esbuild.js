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

module.exports = { build, bundles };

if (require.main === module) {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(bundles);
  Promise.all(names.map((name) => build(name))).catch(() => process.exit(1));
}
