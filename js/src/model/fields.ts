// Between a save's properties and the keys of its header.

import { misuse, SovError } from '../errors.js';
import type { Extras, Game, Layers, Provenance, Save, Source, WorldMap } from '../types.js';
import { GAME_KEYS, LAYERS, type OPTIONAL_KEYS } from '../wasm/names.js';
import { jsonValueOf } from './json.js';

/**
 * The header's optional keys that are properties of a save. The rest are in `unknown`, and a game
 * that looks for one there must go on finding it, so this list does not grow with the format's.
 */
export const OPTIONAL_PARTS = [
  'nations',
  'generator',
  'state',
  'items',
] as const satisfies readonly (typeof OPTIONAL_KEYS)[number][];

const OWN_KEYS = new Set<string>([...GAME_KEYS, ...OPTIONAL_PARTS]);

/** What is written: a save, whose nations may be of any kind. */
export type Writable = Game & Omit<Save, keyof Game>;

/** What a header says of a save. */
export type Described = Omit<Writable, 'worldMap'> & { worldMap: Omit<WorldMap, keyof Layers> };

/** What a module gives back for a save. */
export interface Parts extends Source {
  layers: Layers;
  /** The file's version. Its header may spell another. */
  formatVersion: number;
}

export function layersOf(worldMap: WorldMap): Layers[keyof Layers][] {
  return LAYERS.map((layer) => worldMap[layer]);
}

/** The values of a header. `trim` takes off a byte order mark, as the game's reader does. */
export function describe(header: string): Described {
  const values = JSON.parse(header.trim());
  const { id, name, seed, createdAt, formatVersion } = values;
  const { width, height, seaLevel, strategicPoints } = values;
  const extras = { ...optionalPartsOf(values), recipe: recipeOf(values.generator, width, height) };
  return {
    worldMap: { width, height, seaLevel },
    seed,
    strategicPoints,
    meta: { id, name, seed, createdAt, formatVersion },
    ...Object.fromEntries(Object.entries(extras).filter(([, value]) => value !== undefined)),
    unknown: Object.fromEntries(Object.entries(values).filter(([key]) => !OWN_KEYS.has(key))),
  };
}

export function optionalPartsOf(save: Extras): Extras {
  return Object.fromEntries(OPTIONAL_PARTS.map((key) => [key, save[key]]));
}

export function recipeOf(generator: Provenance | undefined, width: number, height: number) {
  if (typeof generator?.recipe !== 'object' || !generator.recipe) return undefined;
  const map = { ...(generator.recipe.map as object), width, height };
  return { preset: generator.kind, ...generator.recipe, map };
}

export function saveOf({ layers, formatVersion, ...source }: Parts): Save {
  const save = describe(source.header);
  const [worldMap, meta] = [
    { ...save.worldMap, ...layers },
    { ...save.meta, formatVersion },
  ];
  const unknown = { ...save.unknown, ...damageOf(source) };
  return { ...save, worldMap, meta, unknown, source } as Save;
}

/** The header keys that record the holes which a world was loaded with. */
export function damageOf(source: Source | undefined): object {
  return JSON.parse(source?.damage ?? '{}') as object;
}

/** The keys of a save's header, in the game's order. */
export function fieldsOf(save: Described): Record<string, unknown> {
  const { seed, strategicPoints } = save;
  const { id, name, createdAt } = save.meta;
  const { width, height, seaLevel } = save.worldMap;
  const known = { id, name, seed, createdAt, width, height, seaLevel, strategicPoints };
  const unknown = Object.entries(jsonValueOf(save.unknown) ?? {});
  for (const [key] of unknown) {
    if (OWN_KEYS.has(key)) {
      const advice = 'rename yours, or put it inside another key';
      throw new SovError('misuse', `\`unknown.${key}\` is one of the header's own keys; ${advice}`);
    }
  }
  return { ...known, ...optionalPartsOf(save), ...Object.fromEntries(unknown) };
}

export function checkWorldMap(worldMap: unknown): void {
  if (typeof worldMap !== 'object' || !worldMap) throw misuse('an object for worldMap', worldMap);
}

/** What the header said that a save came from. A `source` that is not the package's is refused. */
export function describeSource(source: Source | undefined): Described | undefined {
  if (!source) return undefined;
  try {
    const { header, gameHeader, seedBase = '', trailing = new Uint8Array() } = source;
    if (gameHeader !== undefined) describe(gameHeader);
    const hasRightTypes = typeof seedBase === 'string' && ArrayBuffer.isView(trailing);
    if (hasRightTypes && damageOf(source)) return describe(header);
  } catch {
    // A header or the record of damage is not JSON.
  }
  throw new SovError('misuse', '`source` is not as the package gave it; keep it whole, or drop it');
}
