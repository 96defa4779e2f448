// Making worlds and drawing them. This module is the largest, and loads only when one is asked for.

import { Engine } from './engine.js';
import { misuse } from './errors.js';
import { checkWorldMap, newMeta, type Parts, saveOf } from './fields.js';
import { remembered } from './origins.js';
import type { Game, Layers, Meta, Recipe, Save, Seed } from './types.js';
import { instantiate } from './wasm/worlds.js';

export const worlds = /* @__PURE__ */ new Engine(
  () => new URL('./wasm/worlds_bg.wasm', import.meta.url),
  instantiate,
);

/** By default: `Autosave`, the time now, and an id from that time. */
export type GenerateOptions = Partial<Pick<Meta, 'id' | 'name' | 'createdAt'>>;

/**
 * The save that `sov generate` makes. A seed given as text is read as if typed, so `'007'` is 7.
 * The recipe is an object, or a recipe file's TOML or JSON; its key `preset` picks a preset.
 */
export async function generate(
  seed: Seed,
  recipe: Recipe | string = {},
  options: GenerateOptions = {},
): Promise<Save> {
  if (typeof seed !== 'string' && !Number.isFinite(seed)) {
    throw misuse('a string or a finite number for the seed', seed);
  }
  const meta = newMeta({ seed, name: options.name }, 1, options.createdAt);
  const request = JSON.stringify({ ...meta, id: options.id ?? meta.id });
  const text = typeof recipe === 'string' ? recipe : JSON.stringify(recipe ?? {});
  const parts = await worlds.use((module) => module.generate(request, text) as Parts);
  return remembered(saveOf(parts, 1));
}

/** The game's seven views, the shaded relief, or one layer as it is stored. */
export type View =
  | 'elevation'
  | 'temperature'
  | 'humidity'
  | 'biome'
  | 'resource'
  | 'strategic'
  | 'political'
  | 'relief'
  | `raw-${keyof Layers}`;

/** The arguments of `new ImageData(data, width, height)`. */
export interface Picture {
  data: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
}

/** Draws a view as `sov render` does. `scale` is pixels a tile. */
export async function render(game: Game, view: View = 'biome', scale = 1): Promise<Picture> {
  checkWorldMap(game?.worldMap);
  if (typeof view !== 'string') throw misuse("a view's name", view);
  const { worldMap, seed, strategicPoints, nations, generator } = game;
  const { width, height, seaLevel } = worldMap;
  const fields = { width, height, seaLevel, seed, strategicPoints, nations, generator };
  const header = JSON.stringify(fields);
  return worlds.use((module) => module.render(header, worldMap, view, scale) as Picture);
}
