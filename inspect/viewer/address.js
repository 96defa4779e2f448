// The place and the view in the page's address: #view=biome&at=812,640&zoom=4&pin=815,642

/** @import { World } from './state.js' */

import { isOnMap } from './camera.js';
import { clamp } from './dom.js';
import { CHANGES, chooseView } from './state.js';

/** Browsers limit how often a page may change its address. */
const WRITE_DELAY_MS = 250;

/** Follows the address from now on, and keeps it up to date. @param {World} world */
export function followAddress(world) {
  const { camera, state, signal } = world;
  readAddress(world);
  let [timer, written, known] = [0, addressOf(world), location.href];
  const read = () => {
    known = location.href;
    readAddress(world);
  };
  addEventListener('hashchange', read, { signal });
  const write = () => {
    const address = addressOf(world);
    // An address that the user has just given must not be replaced before it is read.
    if (address === written || location.href !== known || signal.aborted) return;
    history.replaceState(null, '', address);
    written = known = address;
  };
  const writeSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(write, WRITE_DELAY_MS);
  };
  camera.listeners.add(writeSoon);
  state.watch(['view', 'overlays', 'pinned', 'swipe'], writeSoon);
}

/** @param {World} world */
export function addressOf({ camera, state, manifest }) {
  const { x, y, scale } = camera.destination;
  const parts = [`view=${state.view}`, `overlays=${state.overlays.toSorted().join(',')}`];
  // A tile's own position stands for its middle.
  const at = [x, y].map((it) => Number((it - 0.5).toFixed(scale < 2 ? 0 : 2)));
  if (!camera.isFitted) parts.push(`at=${at.join(',')}`, `zoom=${Number(scale.toPrecision(3))}`);
  if (state.pinned) parts.push(`pin=${state.pinned.x},${state.pinned.y}`);
  if (manifest.changes) parts.push(`swipe=${Number(state.swipe.toFixed(2))}`);
  return new URL(`#${parts.join('&')}`, location.href).href;
}

/** What cannot be understood is left as it is. @param {World} world */
function readAddress(world) {
  const { camera, state, manifest } = world;
  const values = new URLSearchParams(location.hash.slice(1));
  const numbers = (/** @type {string} */ key, /** @type {number} */ count) => {
    const found = values.get(key)?.split(',').map(Number.parseFloat);
    return found?.length === count && found.every(Number.isFinite) ? found : undefined;
  };
  const [at, zoom, swipe] = [numbers('at', 2), numbers('zoom', 1), numbers('swipe', 1)];
  const [x, y] = numbers('pin', 2)?.map(Math.floor) ?? [-1, -1];
  const pinned = isOnMap({ x, y }, manifest.size) ? { x, y } : null;
  const known = manifest.saves[0].overlays
    .map(({ key }) => key)
    .concat(manifest.changes ? CHANGES : []);
  const overlays = values
    .get('overlays')
    ?.split(',')
    .filter((key) => known.includes(key));

  chooseView(world, values.get('view') ?? state.view);
  state.set({
    overlays: overlays ?? state.overlays,
    pinned,
    swipe: clamp(swipe?.[0] ?? state.swipe, 0, 1),
  });
  const { width, height } = manifest.size;
  const [column, row] = at ?? (pinned ? [x, y] : [(width - 1) / 2, (height - 1) / 2]);
  if (at || zoom) camera.jump({ x: column + 0.5, y: row + 0.5, scale: zoom?.[0] ?? 4 });
  else if (!camera.isFitted) camera.fit();
}
