// Making worlds and drawing them.

import { checkFunction, checkSignal, misuse } from '../errors.js';
import { layersAtCall } from '../model/arrays.js';
import { checkWorldMap } from '../model/fields.js';
import { exactJson, stringify } from '../model/json.js';
import { newMeta } from '../model/meta.js';
import type { Game, Layers, Meta, Picture, Progress, Recipe, Save, Seed } from '../types.js';
import { loaded } from './codec.js';
import { Thread } from './thread.js';

/** Apart from the stores' thread, so that a save never waits for a world. */
export const worldsThread = /* @__PURE__ */ new Thread();

/** The save is by default named `Autosave`, with the time now and an id from that time. */
export interface GenerateOptions extends Partial<Pick<Meta, 'id' | 'name' | 'createdAt'>> {
  /** Hears of each stage as it begins. */
  onProgress?: (progress: Progress) => void;
  /** Stops the work, and the call rejects with the signal's reason. */
  signal?: AbortSignal;
}

/**
 * The save that `sov generate` makes. A seed given as text is read as if typed, so `'007'` is 7.
 * The recipe is an object, or a recipe file's TOML or JSON; its key `preset` picks a preset.
 */
export async function generate(
  seed: Seed,
  recipe: Recipe | string = {},
  options: GenerateOptions = {},
): Promise<Save> {
  const { id, name, createdAt, onProgress, signal } = options ?? {};
  if (typeof seed !== 'string' && !Number.isFinite(seed)) {
    throw misuse('a string or a finite number for the seed', seed);
  }
  if (onProgress !== undefined && onProgress !== null) checkFunction(onProgress, 'onProgress');
  checkSignal(signal);
  const meta = newMeta({ seed, name }, 1, createdAt);
  const request = stringify({ ...meta, id: id ?? meta.id }, 'the options');
  const text = recipeText(recipe ?? {});
  return loaded(await worldsThread.run('generate', [request, text], { onProgress, signal }));
}

export function recipeText(recipe: Recipe | string): string {
  return typeof recipe === 'string' ? recipe : exactJson(recipe, 'recipe');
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

/** Draws a view as `sov render` does. `scale` is pixels a tile. */
export async function render(game: Game, view: View = 'biome', scale = 1): Promise<Picture> {
  checkWorldMap(game?.worldMap);
  if (typeof view !== 'string') throw misuse("a view's name", view);
  if (typeof scale !== 'number') throw misuse('a number for scale', scale);
  const { worldMap, seed, strategicPoints, nations, generator } = game;
  const { width, height, seaLevel } = worldMap;
  const fields = { width, height, seaLevel, seed, strategicPoints, nations, generator };
  const layers = layersAtCall(worldMap, worldsThread.needsCopy('worlds'));
  return worldsThread.run('render', [stringify(fields, 'the save'), layers, view, scale]);
}
