// Local changes to a world, which the surroundings follow.

import { checkSignal, type Finding, misuse } from '../errors.js';
import type { EditedParts } from '../jobs/edits.js';
import { type Input, inputOf } from '../jobs/files.js';
import { copyOf } from '../model/arrays.js';
import { editFileText, type EditOutcome, type Edits } from '../model/edits.js';
import { checkWorldMap, saveOf } from '../model/fields.js';
import { rememberLoaded, withLoadedParts } from '../model/loaded-saves.js';
import { newMeta } from '../model/meta.js';
import { restoreProvinces } from '../model/provinces.js';
import { snapshotOf } from '../model/snapshot.js';
import type { Bytes, Game, Meta, Recipe, Save, Source } from '../types.js';
import { recipeText, worldsThread } from './worlds.js';

export interface EditOptions {
  /** The file of each picture that a `mask` or a `heights` edit names. */
  pictures?: Record<string, Bytes>;
  /** The recipe that made the world, as for `generate`. It is for a save that records none. */
  recipe?: Recipe | string;
  /** Stops the work, and the call rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Edited {
  save: Save;
  /** What each edit changed, in their order. */
  outcomes: EditOutcome[];
  /** One for each name given to a place that a map would now leave out or shorten. */
  warnings: Finding[];
}

/** A new save with the edits applied in order, as by `sov edit`. The one given stays as it is. */
export async function edit(
  game: Game & { meta?: Partial<Meta>; source?: Source },
  edits: Edits,
  options: EditOptions = {},
): Promise<Edited> {
  const { pictures, recipe, signal } = options ?? {};
  checkWorldMap(game?.worldMap);
  checkSignal(signal);
  const meta = { ...newMeta(game, 1), ...game.meta };
  // Version 2 has the whole header, of which version 1 may leave some out.
  const whole = withLoadedParts(game, { ...meta, formatVersion: 2 });
  const source = game.source ?? whole.source;
  const snapshot = snapshotOf({ ...whole, source }, true);
  const trailing = copyOf(snapshot.trailing);
  const rules = recipe === undefined || recipe === null ? undefined : recipeText(recipe);
  const edited = await worldsThread.run(
    'edit',
    [snapshot, editFileText(edits), copiesOf(pictures ?? {}), rules],
    { signal },
  );

  const { header, layers, outcomes, warnings, provinces } = edited;
  const { formatVersion } = meta;
  const gameHeader = gameHeaderAfter(edited, source);
  const save = saveOf({ ...source, header, gameHeader, trailing, layers, formatVersion });
  // A nation that an edit has founded gets provinces if the others have them.
  const founded = provinces.some(Boolean) ? {} : undefined;
  for (const [index, nation] of (save.nations ?? []).entries()) {
    const difference = index < provinces.length ? provinces[index] : founded;
    if (difference) Object.assign(nation, { provinces: difference });
  }
  await restoreProvinces(save);
  return { save: rememberLoaded(save), outcomes, warnings };
}

function copiesOf(pictures: Record<string, Bytes>): [string, Input][] {
  if (typeof pictures !== 'object' || Symbol.iterator in pictures) {
    throw misuse("a plain object for pictures, such as {'isle.png': bytes}", pictures);
  }
  return Object.entries(pictures).map(([name, bytes]) => {
    const input = inputOf(bytes);
    return [name, ArrayBuffer.isView(input) ? copyOf(input) : input];
  });
}

/**
 * Version 1 goes on leaving out the keys of a generated world that have not changed. But once any
 * tile has, the seed no longer gives the nations, so they are added at the end, as by the command.
 */
function gameHeaderAfter({ header, outcomes }: EditedParts, source?: Source): string | undefined {
  if (!source?.gameHeader) return undefined;
  const [after, before, short] = [header, source.header, source.gameHeader].map((it) =>
    JSON.parse(it),
  );
  const hasNewTiles = outcomes.some(({ tiles }) => tiles > 0);
  for (const key of Object.keys(before).filter((it) => !(it in short))) {
    const value = after[key];
    delete after[key];
    const isChanged = JSON.stringify(value) !== JSON.stringify(before[key]);
    if (isChanged || (key === 'nations' && hasNewTiles)) after[key] = value;
  }
  return JSON.stringify(after);
}
