// Which part of the map is in sight, and its motion. Pixels are CSS pixels.

/** @import { Point, Rect, Size } from './types.js' */
/** @typedef {Point & { scale: number }} Place The middle in tiles, and the pixels a tile. */

import { clamp } from './dom.js';

const LARGEST_SCALE = 96;
/** One tile is shown with enough around it to tell where it is. */
const LARGEST_SCALE_SHOWN = 12;
const ZOOM_MS = 200;
const GLIDE_MS = 650;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 1;
  height = 1;
  /** @type {Set<() => void>} Each is called at every change. */
  listeners = new Set();
  /** Whether it shows the whole map, which it then keeps doing as the window changes. */
  isFitted = true;
  /** @type {Place | undefined} */
  #goal;
  #frame = 0;
  #map;

  /** @param {Size} map */
  constructor(map) {
    this.#map = map;
  }

  get isMoving() {
    return this.#goal !== undefined;
  }

  /** Where it is, or where it will come to rest. @returns {Place} */
  get destination() {
    return this.#goal ?? { x: this.x, y: this.y, scale: this.scale };
  }

  /** @param {Point} position */
  pixelOf({ x, y }) {
    const { scale, width, height } = this;
    return { x: (x - this.x) * scale + width / 2, y: (y - this.y) * scale + height / 2 };
  }

  /** @param {Point} pixel */
  positionOf({ x, y }) {
    const { scale, width, height } = this;
    return { x: (x - width / 2) / scale + this.x, y: (y - height / 2) / scale + this.y };
  }

  /** The tile under a pixel, if that is on the map. @param {Point} pixel */
  tileAt(pixel = { x: this.width / 2, y: this.height / 2 }) {
    const { x, y } = this.positionOf(pixel);
    return isOnMap({ x, y }, this.#map) ? { x: Math.floor(x), y: Math.floor(y) } : null;
  }

  /** What is in sight, in tiles. @returns {Rect} */
  get sight() {
    const [width, height] = [this.width / this.scale, this.height / this.scale];
    return { x: this.x - width / 2, y: this.y - height / 2, width, height };
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    Object.assign(this, { width: Math.max(1, width), height: Math.max(1, height) });
    this.#set(this.isFitted ? this.#whole() : this);
  }

  /** Goes there at once. @param {Place} place */
  jump(place) {
    this.stop();
    this.isFitted = false;
    this.#set(place);
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    this.#goal = undefined;
  }

  /** Follows fingers or a mouse: what was under `from` comes under `to`.
   * @param {Point} from @param {Point} to */
  drag(from, to, factor = 1) {
    this.jump(this.#holding(this.positionOf(from), to, this.scale * factor));
  }

  /** Moves smoothly by some pixels. @param {number} right @param {number} down */
  pan(right, down, duration = ZOOM_MS) {
    const { x, y, scale } = this.destination;
    this.#ease({ x: x + right / scale, y: y + down / scale, scale }, duration);
  }

  /** Carries on from a drag, at pixels a millisecond. @param {Point} speed */
  glide({ x, y }) {
    this.pan((-x * GLIDE_MS) / 3, (-y * GLIDE_MS) / 3, GLIDE_MS);
  }

  /** Zooms smoothly about a pixel. @param {number} factor */
  zoom(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const [position, from] = [this.positionOf(pixel), this.scale];
    const to = this.#allowedScale(this.destination.scale * factor);
    this.#animate(ZOOM_MS, (t) => this.#holding(position, pixel, from * (to / from) ** easeOut(t)));
  }

  fit() {
    this.#fly(this.#whole());
    this.isFitted = true;
  }

  /** Flies to some tiles. @param {Rect} area */
  show(area) {
    const place = this.#around(area, 0.8);
    const largest = Math.max(LARGEST_SCALE_SHOWN, this.#whole().scale);
    this.#fly({ ...place, scale: Math.min(place.scale, largest) });
  }

  #whole() {
    return this.#around({ x: 0, y: 0, ...this.#map }, 0.96);
  }

  /** @param {Rect} area @param {number} share */
  #around({ x, y, width, height }, share) {
    const scale = share * Math.min(this.width / width, this.height / height);
    return { x: x + width / 2, y: y + height / 2, scale };
  }

  /** @param {Point} position @param {Point} pixel @param {number} wanted */
  #holding(position, pixel, wanted) {
    const scale = this.#allowedScale(wanted);
    const x = position.x - (pixel.x - this.width / 2) / scale;
    return { x, y: position.y - (pixel.y - this.height / 2) / scale, scale };
  }

  /** @param {number} scale */
  #allowedScale(scale) {
    const whole = this.#whole().scale;
    return clamp(scale, 0.7 * whole, Math.max(LARGEST_SCALE, whole));
  }

  /** @param {Place} place */
  #allowed({ x, y, scale }) {
    const { width, height } = this.#map;
    return {
      x: clamp(x, 0.5, width - 0.5),
      y: clamp(y, 0.5, height - 0.5),
      scale: this.#allowedScale(scale),
    };
  }

  /** @param {Place} place */
  #set(place) {
    Object.assign(this, this.#allowed(place));
    for (const listener of this.listeners) listener();
  }

  /** @param {Place} to @param {number} duration */
  #ease(to, duration) {
    const { x, y } = this;
    const at = (/** @type {number} */ t) => ({ x: mix(x, to.x, t), y: mix(y, to.y, t) });
    this.#animate(duration, (t) => ({ ...at(easeOut(t)), scale: to.scale }));
  }

  /** Over a long way it rises first, so that the eye can follow. @param {Place} to */
  #fly(to) {
    const { x, y, scale } = this;
    const [first, last] = [this.width / scale, this.width / to.scale];
    const rise = Math.max(0, Math.hypot(to.x - x, to.y - y) - Math.max(first, last) / 2);
    this.#animate(rise > 0 ? 900 : 600, (t) => {
      const eased = t * t * (3 - 2 * t);
      const width = first * (last / first) ** eased;
      // Moving in step with the width keeps the goal in sight.
      const share =
        rise > 0 || Math.abs(last - first) < 1 ? eased : (width - first) / (last - first);
      const risen = width + 4 * eased * (1 - eased) * rise;
      return { x: mix(x, to.x, share), y: mix(y, to.y, share), scale: this.width / risen };
    });
  }

  /** @param {number} duration @param {(t: number) => Place} placeAt From 0 to 1. */
  #animate(duration, placeAt) {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return this.jump(placeAt(1));
    this.stop();
    this.isFitted = false;
    this.#goal = this.#allowed(placeAt(1));
    const start = performance.now();
    const step = () => {
      const t = Math.min(1, (performance.now() - start) / duration);
      if (t < 1) this.#frame = requestAnimationFrame(step);
      else this.#goal = undefined;
      this.#set(t === 1 && this.isFitted ? this.#whole() : placeAt(t));
    };
    step();
  }
}

/** @param {Point} position @param {Size} map */
export function isOnMap({ x, y }, { width, height }) {
  return x >= 0 && y >= 0 && x < width && y < height;
}

/** @param {number} t */
function easeOut(t) {
  return 1 - (1 - t) ** 3;
}

/** @param {number} from @param {number} to @param {number} share */
export function mix(from, to, share) {
  return from + (to - from) * share;
}
