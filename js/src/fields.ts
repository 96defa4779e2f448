// Between a save's properties and the keys of its header.

import { misuse, SovError } from './errors.js';
import type { Layers, Meta, Provenance, Save, Source, WorldMap } from './types.js';
import type { api } from './wasm/saves.js';

const LAYERS = [
  'elevation',
  'temperature',
  'humidity',
  'biomeIds',
  'riverMask',
  'resourceType',
  'resourceDensity',
  'ownership',
] as const satisfies readonly (keyof Layers)[];

type Described = Omit<Save, 'worldMap'> & { worldMap: Omit<WorldMap, keyof Layers> };

/** What a module gives back for a save. */
export interface Parts extends Source {
  layers: Layers;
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

function recipeOf(generator: Provenance | undefined, width: number, height: number) {
  if (typeof generator?.recipe !== 'object' || !generator.recipe) return undefined;
  const map = { ...(generator.recipe.map as object), width, height };
  return { preset: generator.kind, ...generator.recipe, map };
}

export function saveOf({ layers, ...source }: Parts, formatVersion: number): Save {
  const save = describe(source.header);
  const [worldMap, meta] = [
    { ...save.worldMap, ...layers },
    { ...save.meta, formatVersion },
  ];
  return { ...save, worldMap, meta, source };
}

function fieldsOf(save: Described): string {
  const { seed, strategicPoints, nations, generator, state, items } = save;
  const { id, name, createdAt } = save.meta;
  const { width, height, seaLevel } = save.worldMap;
  const known = { id, name, seed, createdAt, width, height, seaLevel, strategicPoints };
  const fields = { ...known, nations, generator, state, items };
  const unknown = Object.entries(save.unknown ?? {}).filter(([key]) => !Object.hasOwn(fields, key));
  try {
    return JSON.stringify({ ...fields, ...Object.fromEntries(unknown) });
  } catch (cause) {
    throw new SovError('misuse', `the save cannot be written as JSON: ${String(cause)}`, { cause });
  }
}

export function checkWorldMap(worldMap: unknown): void {
  if (typeof worldMap !== 'object' || !worldMap) throw misuse('an object for worldMap', worldMap);
}

/**
 * Notes `save` as it is now, and returns the call that copies it into a module.
 * If that call comes `later`, the layers are copied too, since the game plays on meanwhile.
 */
export function capture(
  save: Save,
  formatVersion: number,
  later: boolean,
): (module: typeof api) => api.HeldSave {
  const { source, worldMap } = save;
  const fields = fieldsOf(save);
  const read = source && describe(source.header);
  const asRead = read ? fieldsOf(read) : '{}';
  checkRecipe(save, read);
  checkExtras(save, read);
  const original = (formatVersion === 1 && source?.gameHeader) || source?.header;
  const layers = later
    ? Object.fromEntries(LAYERS.map((layer) => [layer, copyOf(worldMap[layer])]))
    : worldMap;
  const trailing = source?.trailing ?? new Uint8Array();
  return (module) => new module.HeldSave(fields, original, asRead, layers, trailing);
}

/** An edit to `recipe` would be dropped without a word, so it is refused. */
function checkRecipe({ recipe, generator, worldMap }: Save, read: Described | undefined): void {
  const derived = [read?.recipe, recipeOf(generator, worldMap.width, worldMap.height)];
  if (recipe && !derived.some((it) => JSON.stringify(it) === JSON.stringify(recipe))) {
    throw new SovError('misuse', '`recipe` is derived from `generator`; change that instead');
  }
}

/** JSON makes `{}` of a `Map` or of what `loadItems` gives. What a file came with may stay. */
function checkExtras(save: Save, read: Described | undefined): void {
  const checks = [
    ['nations', Array.isArray(save.nations), 'an array for nations'],
    ['state', typeof save.state === 'object', 'an object for state'],
    ['items', typeof save.items === 'string', 'a string for items, such as items.toText()'],
  ] as const;
  for (const [key, fits, expected] of checks) {
    if (fits || save[key] === undefined || save[key] === null) continue;
    if (JSON.stringify(save[key]) !== JSON.stringify(read?.[key]))
      throw misuse(expected, save[key]);
  }
}

function copyOf(layer: Layers[keyof Layers]): unknown {
  if (!ArrayBuffer.isView(layer)) return layer;
  // The `slice` of a Node.js Buffer would share its bytes.
  return layer instanceof Uint8Array ? new Uint8Array(layer) : layer.slice();
}

/** The six characters that end an id. */
export function randomSuffix(): string {
  return Array.from({ length: 6 }, () => Math.floor(Math.random() * 36).toString(36)).join('');
}

/** The description of a save that is made now. */
export function newMeta(
  { seed, name = 'Autosave' }: { seed: Meta['seed']; name?: string },
  formatVersion: number,
  createdAt = Date.now(),
  suffix = randomSuffix(),
): Meta {
  return { id: `save-${createdAt}-${suffix}`, name, seed, createdAt, formatVersion };
}
