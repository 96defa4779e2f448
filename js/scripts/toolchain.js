// Finds or installs a Rust toolchain that can build for another platform.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { executable, onPath, repository, run, succeeds } from './tools.js';

export const TARGET = 'wasm32-unknown-unknown';

const CONDA_RUST = '1.96';
const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
const condaPrefix = join(cache, 'sov', `rust-${CONDA_RUST}`);

function hasTarget(rustc, target) {
  const args = ['--print', 'target-libdir', '--target', target];
  const { status, stdout } = spawnSync(rustc, args, { cwd: repository, encoding: 'utf8' });
  return status === 0 && existsSync(stdout.trim());
}

function find(target) {
  const condaFolder = join(condaPrefix, process.platform === 'win32' ? 'Library/bin' : 'bin');
  const candidates = [...onPath('rustc'), executable(condaFolder, 'rustc')];
  return candidates.find((rustc) => hasTarget(rustc, target));
}

function install(target) {
  if (succeeds('rustup', ['target', 'add', target]) || onPath('micromamba').length === 0) return;
  const verb = existsSync(join(condaPrefix, 'conda-meta')) ? 'install' : 'create';
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${target}=${CONDA_RUST}`];
  run('micromamba', [verb, '-y', '-q', '-p', condaPrefix, '-c', 'conda-forge', ...packages]);
}

/** The paths of a `rustc` that has the target and of the `cargo` beside it. */
export function toolchainFor(target) {
  if (!find(target)) install(target);
  const rustc = find(target);
  if (!rustc) {
    throw new Error(`no Rust toolchain has ${target}; try \`rustup target add ${target}\``);
  }
  return { rustc, cargo: executable(dirname(rustc), 'cargo') };
}
