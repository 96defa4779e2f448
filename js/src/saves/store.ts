// What the stores share: the game's four calls, and the memory of what a loaded world came with.

import { misuse, SovError } from '../errors.js';
import { OPTIONAL_PARTS, type Writable } from '../model/fields.js';
import { newMeta } from '../model/meta.js';
import { withLoadedParts } from '../model/loaded-saves.js';
import type {
  Extras,
  FormatVersion,
  Meta,
  Save,
  Seed,
  StrategicPoint,
  WorldMap,
} from '../types.js';

/** The game's four calls. They need no `this`, so they can be exported one by one. */
export interface SaveStore {
  /**
   * Stores a new save. A world that was loaded keeps its nations, recipe, state, items and unknown
   * keys; `extras` sets them, and drops those that it gives as `undefined`.
   */
  saveGame: (
    worldMap: WorldMap,
    seed: Seed,
    strategicPoints: StrategicPoint[],
    name?: string,
    extras?: Extras,
  ) => Promise<Meta>;
  /** Rejects with `not-found`, or with the code of the damage. */
  loadGame: (id: string, options?: LoadOptions) => Promise<Save>;
  /** Newest first. */
  listSaves: () => Promise<Meta[]>;
  /** Does nothing if there is no such save. */
  deleteSave: (id: string) => Promise<void>;
}

export interface StoreOptions {
  /** The version that is written, 1 by default. Both are always read. */
  formatVersion?: FormatVersion;
}

export interface LoadOptions {
  /** Loads a version 1 save whose structure is whole, even if it has a hole of zeros. */
  lenient?: boolean;
}

export function versionOf(options: StoreOptions): FormatVersion {
  const { formatVersion = 1 } = options ?? {};
  if (formatVersion === 1 || formatVersion === 2) return formatVersion;
  throw misuse('1 or 2 for formatVersion', formatVersion);
}

export function checkId(id: unknown): void {
  if (typeof id !== 'string') throw misuse("a string for a save's id", id);
}

/** The properties of a save, since a whole one may be passed for its extras. */
const PARTS = new Set<string>([
  'worldMap',
  'seed',
  'strategicPoints',
  'meta',
  'recipe',
  'source',
  ...OPTIONAL_PARTS,
  'unknown',
] satisfies (keyof Save)[]);

/** Any other property would be dropped without a word. */
function checkKeys(extras: Extras | undefined): void {
  const stray = Object.keys(extras ?? {}).find((key) => !PARTS.has(key));
  if (stray === undefined) return;
  const advice = `a save has no part \`${stray}\`; keys of your own go in \`unknown\``;
  throw new SovError('misuse', advice);
}

/** Stores a game through `write`, in the manner of the game's `saveGame`. */
export function saver(
  formatVersion: FormatVersion,
  write: (save: Writable) => Promise<void>,
): SaveStore['saveGame'] {
  return async (worldMap, seed, strategicPoints, name, extras) => {
    checkKeys(extras);
    const meta = newMeta({ seed, name }, formatVersion);
    await write(withLoadedParts({ ...extras, worldMap, seed, strategicPoints }, meta));
    return meta;
  };
}
