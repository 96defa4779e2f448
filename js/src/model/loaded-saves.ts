// Which save a world came from. The game's `saveGame` has no argument for nations, state or unknown
// keys, so they are found again through the objects that it does pass.

import { checkWorldMap, layersOf, optionalPartsOf, type Writable } from './fields.js';
import type { Game, Meta, Save, Seed } from '../types.js';

const loadedSaves = new WeakMap<object, Save>();

/** Notes that these objects are `save`'s. */
export function rememberLoaded(save: Save): Save {
  for (const part of [save.worldMap, ...layersOf(save.worldMap), save.strategicPoints]) {
    if (typeof part === 'object' && part) loadedSaves.set(part, save);
  }
  return save;
}

function loadedSaveOf({ worldMap, seed, strategicPoints }: Game): Save | undefined {
  const whole = loadedSaves.get(worldMap);
  if (whole) return whole;
  // The game's own class takes over the layers, or else copies them and keeps the points.
  // One array may have been reused in another world, so the seed must match too.
  const candidates = [...layersOf(worldMap), strategicPoints].map((part) => loadedSaves.get(part));
  return candidates.find((save) => save && spelt(save.seed) === spelt(seed));
}

/** The seeds 7 and `'7'` are the same. */
function spelt(seed: Seed): Seed {
  return typeof seed === 'number' ? String(seed) : seed;
}

/** A new save of `game`, with whatever else the save that it came from holds now. */
export function withLoadedParts(game: Game & Pick<Save, 'source'>, meta: Meta): Writable {
  checkWorldMap(game.worldMap);
  const loaded = loadedSaveOf(game);
  const source = game.source ?? loaded?.source;
  return {
    ...(loaded && { ...optionalPartsOf(loaded), unknown: loaded.unknown }),
    ...game,
    meta,
    // Bytes after the end of a file are what was left of another, and belong to no new save.
    source: source && {
      header: source.header,
      gameHeader: source.gameHeader,
      damage: source.damage,
    },
  };
}
