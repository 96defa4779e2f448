// The game's nations hold their tiles in a `Set`, which mostly repeats the layer `ownership`.
// A header holds only how the two differ, so `{}` where they agree.

import { misuse } from '../errors.js';
import type { Game, Nation } from '../types.js';
import { copyOf } from './arrays.js';

export interface Difference {
  /** Tiles in the set that `ownership` does not give the nation. */
  also?: number[];
  /** Tiles that it gives the nation, and that the set lacks. */
  except?: number[];
}

/** How long building sets may hold the thread, and how many tiles go between looks at the clock. */
const [SLICE_MS, TILES_A_STEP] = [6, 8192];

function isDifference(stored: unknown): stored is Difference {
  return (
    Object.prototype.toString.call(stored) === '[object Object]' &&
    Object.entries(stored as object).every(
      ([key, tiles]) => (key === 'also' || key === 'except') && Array.isArray(tiles),
    )
  );
}

function setOf(nation: Pick<Nation, 'provinces'>): Set<number> | undefined {
  // Unlike `instanceof`, the tag also knows a set from another frame.
  return nation?.provinces?.[Symbol.toStringTag] === 'Set' ? nation.provinces : undefined;
}

/** A copy of a nation's provinces, if they are a `Set`. */
export function tilesOf(nation: Pick<Nation, 'provinces'>): Uint32Array | undefined {
  const provinces = setOf(nation);
  if (!provinces) return undefined;
  const tiles = new Uint32Array(provinces.size);
  let count = 0;
  for (const tile of provinces) {
    if (typeof tile !== 'number' || tile >>> 0 !== tile) {
      throw misuse("tile indexes in a nation's provinces", tile);
    }
    tiles[count++] = tile;
  }
  return tiles;
}

/** What a header holds for each nation's tiles. */
export function differences(
  provinces: (Uint32Array | undefined)[],
  ownership: Uint8Array,
): (Difference | undefined)[] {
  const isListed = new Uint8Array(ownership.length);
  const lists = provinces.map((tiles, nation) => {
    const [also, except]: [number[], number[]] = [[], []];
    for (const tile of tiles ?? []) {
      if (ownership[tile] === nation) isListed[tile] = 1;
      else also.push(tile);
    }
    return tiles && { also: also.toSorted((a, b) => a - b), except };
  });
  for (let tile = 0; tile < ownership.length; tile++) {
    const owner = ownership[tile] as number;
    if (owner < lists.length && !isListed[tile]) lists[owner]?.except.push(tile);
  }
  return lists.map(
    (list) => list && Object.fromEntries(Object.entries(list).filter(([, it]) => it.length > 0)),
  );
}

/** Gives the nations that were saved with provinces their sets again. */
export async function restoreProvinces({ nations, worldMap }: Game): Promise<void> {
  if (!Array.isArray(nations) || !nations.some((it) => isDifference(it?.provinces))) return;
  const owned = await ownedTiles(worldMap.ownership, nations.length);
  for (const [index, nation] of nations.entries()) {
    const [stored, tiles] = [nation?.provinces as unknown, owned[index] as Set<number>];
    if (!isDifference(stored)) continue;
    for (const tile of stored.also ?? []) tiles.add(tile);
    for (const tile of stored.except ?? []) tiles.delete(tile);
    nation.provinces = tiles;
  }
}

/**
 * A save's nations, each with its provinces: those that it has, or else the tiles that `ownership`
 * gives it. A save without nations gives none.
 */
export async function nationsOf<N extends Nation<string, string> = Nation>(save: {
  worldMap: Pick<Game['worldMap'], 'ownership'>;
  nations?: N[];
}): Promise<(N & { provinces: Set<number> })[]> {
  const [nations, ownership] = [save?.nations ?? [], save?.worldMap?.ownership];
  if (!Array.isArray(nations)) throw misuse('an array for nations', nations);
  if (!ArrayBuffer.isView(ownership)) throw misuse('a Uint8Array for ownership', ownership);
  const owned = nations.every(setOf) ? [] : await ownedTiles(copyOf(ownership), nations.length);
  return nations.map((nation, index) => ({
    ...nation,
    provinces: setOf(nation) ?? (owned[index] as Set<number>),
  }));
}

/** A `Set` cannot be handed over by a worker, so large ones are built here, between frames. */
async function ownedTiles(ownership: Uint8Array, count: number): Promise<Set<number>[]> {
  const sets = Array.from({ length: count }, () => new Set<number>());
  let sliceEnd = performance.now() + SLICE_MS;
  for (let start = 0; start < ownership.length; start += TILES_A_STEP) {
    addTiles(sets, ownership, start, Math.min(start + TILES_A_STEP, ownership.length));
    if (performance.now() < sliceEnd) continue;
    await nextTask();
    sliceEnd = performance.now() + SLICE_MS;
  }
  return sets;
}

function addTiles(sets: Set<number>[], ownership: Uint8Array, start: number, end: number): void {
  for (let tile = start; tile < end; tile++) {
    const owner = ownership[tile] as number;
    if (owner < sets.length) sets[owner]?.add(tile);
  }
}

/** A timer would wait a second in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(undefined);
  });
}
