// Scratch folders, the `sov` command and the game's vectors.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { repository } from '../../scripts/tools.js';

/** An empty folder that goes when the process ends. */
export function scratch() {
  scratch.root ??= mkdtempSync(join(tmpdir(), 'sov-save-'));
  return mkdtempSync(join(scratch.root, 'test-'));
}

process.on('exit', () => scratch.root && rmSync(scratch.root, { recursive: true, force: true }));

export function sov(folder, ...args) {
  return execFileSync(process.env.SOV, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
}

/** What `sov validate` finds in a file. */
export function findingsOfCommand(path) {
  const { stdout } = spawnSync(process.env.SOV, ['validate', '--json', path], { encoding: 'utf8' });
  return JSON.parse(stdout).files[0].findings;
}

/** The description that the vectors' files were saved with. */
export const FIXED = {
  id: 'save-1700000000000-4fzzzx',
  name: 'Autosave',
  createdAt: 1700000000000,
};

/** The worlds that the game itself made, by name. */
export function vectors() {
  const cases = parse(readFileSync(join(repository, 'worldgen/vectors/worlds.toml'), 'utf8'));
  for (const world of Object.values(cases)) world.recipe = world.set.join('\n');
  return cases;
}
