const fs = require('node:fs');
const path = require('node:path');
const { buildAll } = require('../esbuild');
const { root } = require('./system');

/** Builds, and writes the licence of every library that is in a bundle and of the runtime beside them. */
async function buildWithNotices() {
  const builds = await buildAll(undefined, { metafile: true });
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const bundled = inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const folders = new Set([...bundled, 'node_modules/onnxruntime-node', 'node_modules/onnxruntime-common']);
  const notices = [...folders].sort().map((folder) => noticeOf(path.resolve(root, folder)));
  const rule = `\n\n${'-'.repeat(80)}\n\n`;
  fs.writeFileSync(path.join(root, 'dist', 'third-party-licenses.txt'), `${notices.join(rule)}\n`);
}

function noticeOf(folder) {
  const { name, version, license, repository } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying|thirdpartynotices)/i.test(file))
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`);
  const heading = [`${name} ${version}`, license, repository?.url ?? repository].filter(Boolean).join('\n');
  return [heading, ...texts].join('\n\n');
}

module.exports = { buildWithNotices };
