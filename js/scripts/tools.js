// What the set-up, the build and the tests share: places, and running other programs.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const packageFolder = fileURLToPath(new URL('..', import.meta.url));
export const repository = resolve(packageFolder, '..');

/** Runs a program in the repository, and throws if it fails. */
export function run(program, args, options = {}) {
  execFileSync(program, args, { cwd: repository, stdio: 'inherit', ...options });
}

/** Runs a program in the repository, and returns what it printed. */
export function output(program, args, options = {}) {
  const stdio = ['ignore', 'pipe', 'inherit'];
  return execFileSync(program, args, { cwd: repository, stdio, encoding: 'utf8', ...options });
}

export function succeeds(program, args) {
  return spawnSync(program, args, { cwd: repository, stdio: 'ignore' }).status === 0;
}

/** Runs npm, which is a batch file on Windows, and returns what it printed. */
export function npm(args, cwd = packageFolder) {
  const shell = process.platform === 'win32';
  return output('npm', shell ? args.map((arg) => `"${arg}"`) : args, { cwd, shell });
}

export function executable(folder, name) {
  return join(folder, process.platform === 'win32' ? `${name}.exe` : name);
}

/** Every program of this name on the PATH, in order. */
export function onPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => executable(folder, name)).filter((path) => existsSync(path));
}

/** Builds one of the workspace's programs for this machine, and returns its path. */
export function cargoProgram(name, ...flags) {
  const args = ['build', '--package', name, '--message-format=json-render-diagnostics', ...flags];
  const messages = output('cargo', args, { maxBuffer: 1 << 28 })
    .trim()
    .split('\n');
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

/** The browsers that the tests drive, each with its Debian package first among its names. */
export const BROWSERS = {
  chromium: ['chromium', 'chromium-browser', 'google-chrome', 'chrome'],
  firefox: ['firefox-esr', 'firefox'],
};

/** The browser in CHROMIUM or FIREFOX, or else one on the PATH. */
export function findBrowser(name) {
  return process.env[name.toUpperCase()] ?? BROWSERS[name].flatMap(onPath)[0];
}
