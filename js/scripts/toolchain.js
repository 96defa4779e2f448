// Finds or installs a Rust toolchain that can build WebAssembly.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { executable, onPath, repository, run, succeeds } from './tools.js';

export const TARGET = 'wasm32-unknown-unknown';

const CONDA_RUST = '1.96';
const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
const condaPrefix = join(cache, 'sov', `rust-${CONDA_RUST}`);

function hasTarget(rustc) {
  const args = ['--print', 'target-libdir', '--target', TARGET];
  const { status, stdout } = spawnSync(rustc, args, { cwd: repository, encoding: 'utf8' });
  return status === 0 && existsSync(stdout.trim());
}

function find() {
  const condaFolder = join(condaPrefix, process.platform === 'win32' ? 'Library/bin' : 'bin');
  return [...onPath('rustc'), executable(condaFolder, 'rustc')].find(hasTarget);
}

function install() {
  if (succeeds('rustup', ['target', 'add', TARGET]) || onPath('micromamba').length === 0) return;
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  run('micromamba', ['create', '-y', '-q', '-p', condaPrefix, '-c', 'conda-forge', ...packages]);
}

/** The paths of a `rustc` that has the target and of the `cargo` beside it. */
export function wasmToolchain() {
  if (!find()) install();
  const rustc = find();
  if (!rustc) {
    throw new Error(`no Rust toolchain has ${TARGET}; try \`rustup target add ${TARGET}\``);
  }
  return { rustc, cargo: executable(dirname(rustc), 'cargo') };
}
