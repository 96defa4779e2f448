// A save as it is at one moment, in a form that can be handed to a worker while the game plays on.

import { misuse, SovError } from '../errors.js';
import type { Layers, Meta } from '../types.js';
import { copyOf, layersAtCall } from './arrays.js';
import {
  damageOf,
  type Described,
  describeSource,
  fieldsOf,
  OPTIONAL_PARTS,
  recipeOf,
  type Writable,
} from './fields.js';
import { checkNothingLost, jsonValueOf, stringify } from './json.js';
import { tilesOf } from './provinces.js';

export interface Snapshot {
  meta: Meta;
  /** The JSON of the header's values. */
  fields: string;
  /** The header that the save was read from, and the JSON of its values. */
  original?: string;
  fieldsAsRead: string;
  layers: Layers;
  /** The provinces of each nation that has a `Set` of them. `fields` lacks those. */
  provinces: (Uint32Array | undefined)[];
  trailing: Uint8Array;
}

/** The parts of a save that may hold anything. */
const FREE_PARTS = ['strategicPoints', ...OPTIONAL_PARTS, 'unknown'] as const;

/** Unless `copy` is set, the layers are the game's own, and must be used before it runs again. */
export function snapshotOf(live: Writable, copy: boolean): Snapshot {
  const { source, meta } = live;
  const { id, name, seed, createdAt, formatVersion } = meta;
  if (typeof formatVersion !== 'number') throw misuse('1 or 2 for formatVersion', formatVersion);
  const read = describeSource(source);
  checkParts(live, read);
  checkRecipe(live, read);
  const records = Array.isArray(live.nations) ? live.nations.map(jsonValueOf) : [];
  const provinces = records.map(tilesOf);
  const nations = records.map((it, index) => (provinces[index] ? { ...it, provinces: {} } : it));
  const save = provinces.some(Boolean) ? ({ ...live, nations } as Writable) : live;
  const [damage, asRead] = [damageOf(source), read ? fieldsOf(read) : {}];
  const fields = stringify({ ...fieldsOf(save), ...damage }, 'the save');
  const fieldsAsRead = JSON.stringify(asRead);
  // Under the same version 1 header, holes stay where they were in the file, and need no record.
  const isSameFile =
    source?.damage && formatVersion === 1 && fields === JSON.stringify({ ...asRead, ...damage });
  for (const part of FREE_PARTS) checkNothingLost(save[part], part, read?.[part]);
  return {
    meta: { id, name, seed, createdAt, formatVersion },
    fields: isSameFile ? fieldsAsRead : fields,
    original: (formatVersion === 1 && source?.gameHeader) || source?.header,
    fieldsAsRead,
    layers: layersAtCall(save.worldMap, copy),
    provinces,
    trailing: copyOf(source?.trailing ?? new Uint8Array()),
  };
}

/** An edit to `recipe` would be dropped without a word, so it is refused. */
function checkRecipe({ recipe, generator, worldMap }: Writable, read?: Described): void {
  if (!recipe) return;
  const given = stringify(recipe, 'the recipe');
  const derived = [read?.recipe, recipeOf(generator, worldMap.width, worldMap.height)];
  if (!derived.some((it) => it && stringify(it, 'the generator') === given)) {
    throw new SovError('misuse', '`recipe` is derived from `generator`; change that instead');
  }
}

/** A part of the wrong type is refused, unless the file came with it. */
function checkParts(save: Writable, read?: Described): void {
  const checks = [
    ['nations', Array.isArray(save.nations), 'an array for nations'],
    ['state', typeof save.state === 'object', 'an object for state'],
    ['items', typeof save.items === 'string', 'a string for items, such as items.toText()'],
    ['unknown', typeof save.unknown === 'object', 'an object for unknown'],
  ] as const;
  for (const [key, fits, expected] of checks) {
    if (fits || save[key] === undefined || save[key] === null) continue;
    if (stringify(save[key], key) !== JSON.stringify(read?.[key]))
      throw misuse(expected, save[key]);
  }
}
