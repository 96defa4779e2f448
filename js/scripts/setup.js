// Installs whatever is missing: the npm packages, and with --browser also Chromium and Firefox.
// The build finds or installs its own Rust toolchain.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { BROWSERS, findBrowser, npm, onPath, packageFolder, run } from './tools.js';

function modified(path) {
  return statSync(join(packageFolder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function installBrowser(name) {
  if (onPath('apt-get').length === 0 || process.getuid?.() !== 0) {
    throw new Error(`the tests need ${name}; install it, or put its path in ${name.toUpperCase()}`);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qq', '--no-install-recommends', BROWSERS[name][0]], { env });
}

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  npm(['ci', '--no-audit', '--no-fund']);
}
if (process.argv.includes('--browser')) {
  for (const name of Object.keys(BROWSERS)) if (!findBrowser(name)) installBrowser(name);
}
