// How autosaves and their bases lie in the database.
//
// A base is a record that no list shows. Its id ends with the same six characters as those of its
// deltas, so they are found from the keys alone, without reading a large save.

import type { Records, SaveRecord } from './database.js';
import { SovError } from '../errors.js';

const PREFIX = 'autosave-base-';

export function baseId(suffix: string): string {
  return PREFIX + suffix;
}

export function isBaseId(id: string): boolean {
  return id.startsWith(PREFIX);
}

export function suffixOf(id: string): string {
  return id.slice(id.lastIndexOf('-') + 1);
}

/** Every autosave whose base is there. */
export async function deltas(records: Records): Promise<SaveRecord[]> {
  const ids = await records.ids();
  const bases = new Set(ids.filter(isBaseId));
  const likely = ids.filter((id) => !isBaseId(id) && bases.has(baseId(suffixOf(id))));
  const found = await Promise.all(likely.map((id) => records.get(id)));
  return found.filter((record): record is SaveRecord => record?.base !== undefined);
}

/** Deletes saves, and with them each base that no autosave needs any more. */
export async function deleteWithBases(records: Records, ids: string[]): Promise<void> {
  const remaining = (await deltas(records)).filter(({ id }) => !ids.includes(id));
  const needed = new Set(remaining.map(({ base }) => base));
  const held = ids.find((id) => needed.has(id));
  if (held) {
    throw new SovError('in-use', `autosaves depend on ${held}; it goes when the last of them does`);
  }
  const unneeded = (await records.ids()).filter((id) => isBaseId(id) && !needed.has(id));
  await Promise.all([...ids, ...unneeded].map((id) => records.delete(id)));
}
