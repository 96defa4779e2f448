// Between a save's properties and the keys of its header.

import { misuse, SovError } from '../errors.js';
import type { Game, Layers, Provenance, Save, Source, WorldMap } from '../types.js';

export const LAYERS = [
  'elevation',
  'temperature',
  'humidity',
  'biomeIds',
  'riverMask',
  'resourceType',
  'resourceDensity',
  'ownership',
] as const satisfies readonly (keyof Layers)[];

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
  const { id, name, seed, createdAt, formatVersion, ...world } = JSON.parse(header.trim());
  const { width, height, seaLevel, strategicPoints, layers: _lengths, ...optional } = world;
  const { nations, generator, state, items, ...unknown } = optional;
  const recipe = recipeOf(generator, width, height);
  const extras = Object.entries({ nations, generator, recipe, state, items });
  return {
    worldMap: { width, height, seaLevel },
    seed,
    strategicPoints,
    meta: { id, name, seed, createdAt, formatVersion },
    ...Object.fromEntries(extras.filter(([, value]) => value !== undefined)),
    unknown,
  };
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
  const { seed, strategicPoints, nations, generator, state, items } = save;
  const { id, name, createdAt } = save.meta;
  const { width, height, seaLevel } = save.worldMap;
  const known = { id, name, seed, createdAt, width, height, seaLevel, strategicPoints };
  const fields = { ...known, nations, generator, state, items };
  const unknown = Object.entries(save.unknown ?? {});
  for (const [key] of unknown) {
    if (Object.hasOwn(fields, key) || key === 'formatVersion' || key === 'layers') {
      const advice = 'rename yours, or put it inside another key';
      throw new SovError('misuse', `\`unknown.${key}\` is one of the header's own keys; ${advice}`);
    }
  }
  return { ...fields, ...Object.fromEntries(unknown) };
}

export function checkWorldMap(worldMap: unknown): void {
  if (typeof worldMap !== 'object' || !worldMap) throw misuse('an object for worldMap', worldMap);
}
