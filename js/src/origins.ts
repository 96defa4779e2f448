// Which save a world came from. The game's `saveGame` has no argument for nations, state or unknown
// keys, so they are found again through the objects that it does pass.

import { checkWorldMap, layersOf } from './fields.js';
import type { Extras, Game, Meta, Save } from './types.js';

const origins = new WeakMap<object, Save>();

/** Notes that these objects are `save`'s. */
export function remembered(save: Save): Save {
  for (const part of [save.worldMap, ...layersOf(save.worldMap), save.strategicPoints]) {
    if (typeof part === 'object' && part) origins.set(part, save);
  }
  return save;
}

function originOf({ worldMap, seed, strategicPoints }: Game): Save | undefined {
  const whole = origins.get(worldMap);
  if (whole) return whole;
  // The game's own class takes over the layers, or else copies them and keeps the points.
  // One array alone may have been lent to another world, which the seed then shows.
  const lenders = [...layersOf(worldMap), strategicPoints].map((part) => origins.get(part));
  return lenders.find((save) => save && String(save.seed) === String(seed));
}

function extrasOf({ nations, generator, state, items, unknown }: Extras): Extras {
  return { nations, generator, state, items, unknown };
}

/** A new save of `game`, with whatever else the save that it came from holds now. */
export function continued(game: Game & Pick<Save, 'source'>, meta: Meta): Save {
  checkWorldMap(game.worldMap);
  const origin = originOf(game);
  const source = game.source ?? origin?.source;
  return {
    ...(origin && extrasOf(origin)),
    ...game,
    meta,
    // Bytes after the end of a file are what was left of another, and belong to no new save.
    source: source && { header: source.header, gameHeader: source.gameHeader },
  };
}
