const fs = require('node:fs');
const path = require('node:path');
const { root, findProgram, run } = require('../system');

/** Chromium, with what WebGPU needs to run on its software Vulkan driver. */
const DEBIAN_PACKAGES = ['chromium', 'libvulkan1', 'fonts-dejavu-core'];

/** The path of a browser that can drive code-server. Installs one if the machine has none. */
function findBrowser() {
  const downloaded = require('playwright-core').chromium.executablePath();
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  const find = () =>
    findProgram('chromium', 'chromium-browser', 'google-chrome', onMac) ?? (fs.existsSync(downloaded) && downloaded);
  try {
    if (!find()) installBrowser();
  } catch (error) {
    throw new Error(`The editor tests need Chromium or Chrome on PATH. ${error.message}`, { cause: error });
  }
  return find();
}

function installBrowser() {
  console.error('Installing Chromium for the editor tests');
  // A bare container also lacks the libraries that a downloaded browser needs.
  if (process.getuid?.() === 0 && findProgram('apt-get')) {
    run('apt-get', ['update']);
    run('apt-get', ['install', '-y', '--no-install-recommends', ...DEBIAN_PACKAGES]);
  } else {
    run(process.execPath, [path.join(root, 'node_modules', 'playwright-core', 'cli.js'), 'install', 'chromium']);
  }
}

module.exports = { findBrowser };
