// Installs whatever is missing: the npm packages, and with --browser also Chromium.
// The build finds or installs its own Rust toolchain.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium, npm, onPath, packageFolder, run } from './tools.js';

function modified(path) {
  return statSync(join(packageFolder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function installChromium() {
  if (onPath('apt-get').length === 0 || process.getuid?.() !== 0) {
    throw new Error('the tests need Chromium; install it, or put its path in CHROMIUM');
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium'], { env });
}

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  npm(['ci', '--no-audit', '--no-fund']);
}
if (process.argv.includes('--browser') && !findChromium()) installChromium();
