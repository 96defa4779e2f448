// The buttons and the scale bar on the map, and the keys that work all over the viewer.

/** @import { World } from './state.js' */

import { counted, element, iconButton } from './dom.js';
import { roundNumber } from './guides.js';
import { chooseView } from './state.js';

/** @param {World} world */
export function createZoomButtons({ camera }) {
  return element(
    'div',
    'zoom card',
    iconButton('plus', 'Zoom in', () => camera.zoom(2)),
    iconButton('minus', 'Zoom out', () => camera.zoom(0.5)),
    iconButton('fit', 'Show the whole map', () => camera.fit()),
  );
}

/** @param {World} world */
export function createScaleBar({ camera }) {
  const bar = element('div', 'scale');
  camera.listeners.add(() => {
    const tiles = roundNumber(60 / camera.scale);
    bar.textContent = counted(tiles, 'tile');
    bar.style.width = `${tiles * camera.scale}px`;
  });
  return bar;
}

/** @param {HTMLElement} root @param {World} world @param {HTMLElement} searchField */
export function followShortcuts(root, world, searchField) {
  const { camera, state, manifest } = world;
  const turnView = (/** @type {number} */ by) => {
    const keys = manifest.saves[0].views.map((view) => view.key);
    chooseView(world, keys[(keys.indexOf(state.view) + by + keys.length) % keys.length]);
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    '+': () => camera.zoom(2),
    '=': () => camera.zoom(2),
    '-': () => camera.zoom(0.5),
    0: () => camera.fit(),
    ']': () => turnView(1),
    '[': () => turnView(-1),
    '/': () => searchField.focus(),
    '?': () => state.set({ tab: 'Help' }),
    Escape: () => state.set({ pinned: null, outlined: null }),
    Backspace: () => {
      const { sketch } = state;
      state.set({ sketch: sketch && { ...sketch, tiles: sketch.tiles.slice(0, -1) } });
    },
  };
  root.addEventListener('keydown', (event) => {
    const typedIn = 'select, textarea, input:not([type=radio], [type=checkbox])';
    const isTyping = event.target instanceof Element && event.target.matches(typedIn);
    // Some keyboards type a bracket with AltGr, which reads as Ctrl and Alt.
    const isBrowsers = event.metaKey || (event.ctrlKey && !event.altKey);
    const action = isTyping || isBrowsers ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  });
}
