// The divider between two saves: the earlier is to its left, and the later to its right.

/** @import { World } from './state.js' */

import { clamp, element, icon } from './dom.js';

/** @type {Record<string, number | undefined>} */
const SWIPE_KEYS = {
  ArrowLeft: -0.05,
  ArrowDown: -0.05,
  ArrowRight: 0.05,
  ArrowUp: 0.05,
  Home: -1,
  End: 1,
};

/** @param {World} world @param {HTMLElement} stage */
export function createSwipe({ state, manifest }, stage) {
  const names = manifest.saves.map(({ file }) => element('span', 'name', element('bdi', {}, file)));
  const handle = element('div', 'handle', icon('swipe'));
  const ariaLabel = 'Divider between the two saves';
  Object.assign(handle, {
    tabIndex: 0,
    role: 'slider',
    ariaLabel,
    ariaValueMin: 0,
    ariaValueMax: 100,
  });
  const divider = element('div', 'swipe', ...names, handle);
  const move = (/** @type {number} */ to) => state.set({ swipe: clamp(to, 0, 1) });

  divider.addEventListener('pointerdown', ({ pointerId }) => divider.setPointerCapture(pointerId));
  divider.addEventListener('pointermove', ({ pointerId, clientX }) => {
    const { left, width } = stage.getBoundingClientRect();
    if (divider.hasPointerCapture(pointerId)) move((clientX - left) / width);
  });
  handle.addEventListener('keydown', (event) => {
    const step = SWIPE_KEYS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    move(state.swipe + step);
  });
  state.watch(['swipe'], () => {
    stage.style.setProperty('--swipe', `${100 * state.swipe}%`);
    handle.ariaValueNow = String(Math.round(100 * state.swipe));
  });
  return divider;
}
