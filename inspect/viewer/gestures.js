// The mouse, fingers and keys on the map.

/** @import { Point } from './types.js' */
/** @import { World } from './state.js' */

import { mix } from './camera.js';
import { clamp } from './dom.js';

/** A press that strays fewer pixels than this is a click. */
const CLICK_SLACK = 6;
const KEY_STEP = 120;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} surface @param {World} world */
export function followPointers(surface, world) {
  const { camera, state } = world;
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** @type {Point | null} Where the press began, while it may still be a click. */
  let click = null;
  /** @type {Point | null} */
  let mouse = null;
  let speed = { x: 0, y: 0, time: 0 };

  const pixelOf = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const hover = () => mouse && !state.isAiming && state.set({ hovered: camera.tileAt(mouse) });
  camera.listeners.add(hover);

  surface.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    camera.stop();
    state.set({ isAiming: false, hovered: null });
    pressed.set(event.pointerId, pixelOf(event));
    click = pressed.size === 1 ? pixelOf(event) : null;
    speed = { x: 0, y: 0, time: event.timeStamp };
    hover();
  });
  surface.addEventListener('pointermove', (event) => {
    const [from, to] = [pressed.get(event.pointerId), pixelOf(event)];
    if (event.pointerType !== 'touch') {
      mouse = to;
      state.set({ isAiming: false });
    }
    if (!from) return hover();
    if (click && distance(click, to) < CLICK_SLACK) return undefined;
    click = null;
    surface.classList.add('dragging');
    pressed.set(event.pointerId, to);
    const other = [...pressed.values()].find((it) => it !== to);
    if (other) {
      const factor = distance(to, other) / Math.max(1, distance(from, other));
      return camera.drag(midway(from, other), midway(to, other), factor);
    }
    const elapsed = Math.max(4, event.timeStamp - speed.time);
    const [x, y] = [(to.x - from.x) / elapsed, (to.y - from.y) / elapsed];
    speed = { x: mix(speed.x, x, 0.5), y: mix(speed.y, y, 0.5), time: event.timeStamp };
    return camera.drag(from, to);
  });
  const release = (/** @type {PointerEvent} */ event) => {
    if (!pressed.delete(event.pointerId) || pressed.size > 0) return;
    surface.classList.remove('dragging');
    const isFlung = event.timeStamp - speed.time < 50 && Math.hypot(speed.x, speed.y) > 0.3;
    if (event.type === 'pointercancel') camera.stop();
    else if (click) chooseTile(world, camera.tileAt(click));
    else if (isFlung) camera.glide(speed);
  };
  surface.addEventListener('pointerup', release);
  surface.addEventListener('pointercancel', release);
  surface.addEventListener('pointerleave', () => {
    mouse = null;
    if (!state.isAiming) state.set({ hovered: null });
  });
  surface.addEventListener('dblclick', (event) => {
    if (!state.sketch) camera.zoom(event.shiftKey ? 0.5 : 2, pixelOf(event));
  });
  const turn = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const [pixel, pixels] = [pixelOf(event), event.deltaY * (event.deltaMode === 0 ? 1 : 33)];
    // A touchpad's pinch comes as small turns with Ctrl held, and is smooth as it is.
    if (event.ctrlKey && Math.abs(pixels) < 50) camera.drag(pixel, pixel, 2 ** (-pixels / 60));
    else camera.zoom(2 ** (-clamp(pixels, -400, 400) / 220), pixel);
  };
  surface.addEventListener('wheel', turn, { passive: false });
}

/** With keys, the tile in the middle is the one that is pointed at.
 * @param {HTMLElement} surface @param {World} world */
export function followKeys(surface, world) {
  const { camera, state } = world;
  const aim = () => state.isAiming && state.set({ hovered: camera.tileAt() });
  camera.listeners.add(aim);
  surface.addEventListener(
    'blur',
    () => state.isAiming && state.set({ isAiming: false, hovered: null }),
  );
  surface.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, { x, y, scale }] = [ARROWS[event.key], camera.destination];
    const tile = { x: Math.floor(x), y: Math.floor(y) };
    if (arrow && event.shiftKey) {
      camera.jump({ x: tile.x + arrow[0] + 0.5, y: tile.y + arrow[1] + 0.5, scale });
    } else if (arrow) camera.pan(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
    else if (event.key === 'Enter' || event.key === ' ') chooseTile(world, tile);
    else return;
    event.preventDefault();
    state.set({ isAiming: true });
    aim();
  });
}

/** Adds a tile to the edit that is being drawn, or else pins it.
 * @param {World} world @param {Point | null} tile */
function chooseTile({ state }, tile) {
  const { sketch } = state;
  if (!sketch) return state.set({ pinned: tile, outlined: null });
  const last = sketch.tiles.at(-1);
  if (!tile || (last && distance(last, tile) === 0)) return undefined;
  const tiles = sketch.shape === 'point' ? [tile] : [...sketch.tiles, tile];
  return state.set({ sketch: { ...sketch, tiles } });
}

/** @param {Point} a @param {Point} b */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** @param {Point} a @param {Point} b */
function midway(a, b) {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}
