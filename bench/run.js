// Usage: node bench/run.js SUITE [ARGUMENT...], where SUITE is a folder here with a main.ts.
const { join } = require('node:path');
const esbuild = require('esbuild');
const { build, bundles } = require('../esbuild');

async function run(suite, args) {
  process.chdir(join(__dirname, '..'));
  const outfile = join(process.cwd(), '.cache', 'bench', `${suite}.js`);
  await build('cli');
  await esbuild.build({ ...bundles.worker, entryPoints: [join(__dirname, suite, 'main.ts')], bundle: true, outfile });
  await require(outfile).main(args);
}

run(process.argv[2], process.argv.slice(3)).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
