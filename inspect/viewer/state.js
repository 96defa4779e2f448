// What the user has chosen. Each part of the page watches the values that it shows.

/** @import { Cache } from './cache.js' */
/** @import { Camera } from './camera.js' */
/** @import { Manifest, Point, Rect, Save, Source } from './types.js' */
/**
 * What every part of the page is given.
 * @typedef {object} World
 * @property {Manifest} manifest
 * @property {Source} source
 * @property {Cache} cache
 * @property {Camera} camera
 * @property {State} state
 * @property {(message: string) => void} announce Shows a passing message.
 * @property {AbortSignal} signal Fires when the viewer is closed.
 */
/** @typedef {{ shape: string, tiles: Point[], reach: number }} Sketch `reach` is in tiles. */
/** @typedef {Omit<State, 'set' | 'watch'>} Choices */

/** The overlay that two saves have beside their own. */
export const CHANGES = 'changes';

export class State {
  view;
  /** @type {string[]} */
  overlays;
  /** How much of the width shows the earlier of two saves. */
  swipe = 0.5;
  /** @type {Point | null} */
  hovered = null;
  /** @type {Point | null} */
  pinned = null;
  /** @type {Rect | null} */
  outlined = null;
  /** Whether keys do the pointing. */
  isAiming = false;
  /** @type {Sketch | null} While there is one, clicks add to it. */
  sketch = null;
  /** @type {string | null} The panel that is open. */
  tab = null;
  /** @type {number | null} The nation whose figures are open. */
  nation = null;
  /** @type {{ keys: string[], hear: () => void }[]} */
  #watchers = [];

  /** @param {Manifest} manifest */
  constructor({ saves, changes }) {
    const [first] = saves[0].views;
    this.view = first.key;
    this.overlays = changes?.tiles ? [...first.overlays, CHANGES] : first.overlays;
  }

  /** @param {Partial<Choices>} choices */
  set(choices) {
    const keys = /** @type {(keyof Choices)[]} */ (Object.keys(choices));
    const changed = keys.filter(
      (key) => JSON.stringify(choices[key]) !== JSON.stringify(this[key]),
    );
    Object.assign(this, choices);
    for (const watcher of this.#watchers) {
      if (changed.some((key) => watcher.keys.includes(key))) watcher.hear();
    }
  }

  /** Calls `hear` now, and at each change of these. @param {(keyof Choices)[]} keys @param {() => void} hear */
  watch(keys, hear) {
    this.#watchers.push({ keys, hear });
    hear();
  }
}

/** The save whose names, nations and key are shown. @param {Manifest} manifest */
export function latestSave({ saves }) {
  return saves[1] ?? saves[0];
}

/** @param {Save} save @param {string} key */
export function viewOf({ views }, key) {
  return views.find((view) => view.key === key) ?? views[0];
}

/** Changes the view, with the overlays that come with each. @param {World} world @param {string} key */
export function chooseView({ manifest, state }, key) {
  const [from, to] = [state.view, key].map((it) => viewOf(manifest.saves[0], it));
  if (from === to) return;
  const added = state.overlays.filter((overlay) => !from.overlays.includes(overlay));
  state.set({ view: to.key, overlays: [...new Set([...to.overlays, ...added])] });
}

/** Flies to some tiles, and outlines them or pins the only one. @param {World} world @param {Rect} area */
export function goTo({ camera, state }, area) {
  const isOneTile = area.width * area.height === 1;
  state.set({
    pinned: isOneTile ? { x: area.x, y: area.y } : null,
    outlined: isOneTile ? null : area,
  });
  camera.show(area);
}
