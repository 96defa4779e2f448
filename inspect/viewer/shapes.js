// Drawing the shapes that `src/render/drawing/json.rs` writes.

/** @import { PathData, Point, Rect, Shape } from './types.js' */
/** @typedef {{ path: Path2D, left: number, top: number, right: number, bottom: number }} Outline */

import { contextOf } from './dom.js';
import { drawText } from './lettering.js';

/** A long line is stroked in parts of this many steps, so that most of it can be passed over. */
const PART_STEPS = 96;

/** The lines of some shapes, each made ready when it is first drawn. */
export class Paths {
  #data;
  /** @type {Outline[][]} */
  #wholes = [];
  /** @type {Outline[][]} */
  #parts = [];

  /** @param {PathData} data */
  constructor(data) {
    this.#data = data;
  }

  /** @param {number} line */
  points(line) {
    const [steps, { parts }] = [this.#data.steps[line], this.#data];
    const points = [];
    for (let index = 0, x = 0, y = 0; index < steps.length; index += 2) {
      points.push({ x: (x += steps[index]) / parts, y: (y += steps[index + 1]) / parts });
    }
    return points;
  }

  /** As much of some lines as may show, or nothing.
   * @param {number[]} lines @param {boolean} areRings @param {Rect} [sight] */
  inSight(lines, areRings, sight) {
    const made = areRings ? this.#wholes : this.#parts;
    const outlines = lines.flatMap(
      (line) => (made[line] ??= outlinesOf(this.points(line), areRings ? Infinity : PART_STEPS)),
    );
    const seen = outlines.filter(
      ({ left, top, right, bottom }) =>
        !sight ||
        (right >= sight.x &&
          left <= sight.x + sight.width &&
          bottom >= sight.y &&
          top <= sight.y + sight.height),
    );
    if (seen.length <= 1) return seen.at(0)?.path;
    const all = new Path2D();
    for (const { path } of seen) all.addPath(path);
    return all;
  }
}

/** @param {Point[]} points @param {number} steps */
function outlinesOf(points, steps) {
  const outlines = [];
  for (let start = 0; start < points.length - 1; start += steps) {
    const path = new Path2D();
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { x, y } of points.slice(start, start + steps + 1)) {
      path.lineTo(x, y);
      [left, right] = [Math.min(left, x), Math.max(right, x)];
      [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
    }
    outlines.push({ path, left, top, right, bottom });
  }
  return outlines;
}

/**
 * Lines keep their width however far the context is stretched.
 * @param {CanvasRenderingContext2D} context @param {Shape[]} shapes @param {Paths} paths
 * @param {{ stretch: number, sight?: Rect }} how
 */
export function drawShapes(context, shapes, paths, how = { stretch: 1 }) {
  Object.assign(context, { lineCap: 'round', lineJoin: 'round' });
  for (const shape of shapes) {
    if (shape.kind === 'text') drawText(context, shape, paths.points(shape.baseline));
    else if (shape.kind === 'group') {
      const clip = shape.clip && paths.inSight(shape.clip, true, how.sight);
      if (shape.clip && !clip) continue;
      context.save();
      if (clip) context.clip(clip);
      drawShapes(context, shape.shapes, paths, how);
      context.restore();
    } else {
      const path = paths.inSight(shape.paths, shape.kind === 'fill', how.sight);
      if (!path) continue;
      context.fillStyle = context.strokeStyle = shape.color;
      if (shape.kind === 'fill') context.fill(path);
      else {
        context.lineWidth = shape.width / how.stretch;
        context.setLineDash((shape.dash ?? []).map((length) => length / how.stretch));
        context.stroke(path);
        context.setLineDash([]);
      }
    }
  }
}

/** A small canvas with some shapes about its middle.
 * @param {Shape[]} shapes @param {Paths} paths @param {number} side @param {number} density */
export function sprite(shapes, paths, side, density) {
  const canvas = document.createElement('canvas');
  canvas.width = canvas.height = 2 * Math.ceil((side * density) / 2);
  const context = contextOf(canvas);
  context.setTransform(density, 0, 0, density, canvas.width / 2, canvas.height / 2);
  drawShapes(context, shapes, paths);
  return canvas;
}
