// What is drawn for the user and is no part of the world: the grid, the tiles that are pointed at,
// and the edit that is being drawn.

/** @import { Point, Rect } from './types.js' */
/** @import { Sketch, World } from './state.js' */

const DARK = '#161a22';
const BRIGHT = '#ffd60a';
const SKETCH = '#e5007d';
/** From this many pixels a tile, the edges of tiles are drawn. */
const TILE_EDGES_SCALE = 16;

/** The least of 1, 2, 5, 10, 20 and so on that is at least this. @param {number} least */
export function roundNumber(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

/** @param {CanvasRenderingContext2D} context @param {World} world */
export function drawGuides(context, world) {
  const { camera, state } = world;
  const density = context.canvas.width / camera.width;
  context.setTransform(density, 0, 0, density, 0, 0);
  Object.assign(context, { lineCap: 'round', lineJoin: 'round' });
  if (camera.scale >= TILE_EDGES_SCALE) stroke(context, gridOf(world, 1).lines, '#0000001c', 1);
  if (state.overlays.includes('grid')) drawGrid(context, world);
  if (state.sketch) drawSketch(context, world, state.sketch);

  /** @param {Point & Partial<Rect>} tiles @param {number} least @param {string} color */
  const frame = ({ x, y, width = 1, height = 1 }, least, color) => {
    const middle = camera.pixelOf({ x: x + width / 2, y: y + height / 2 });
    const [across, down] = [width, height].map((tiles) =>
      Math.max(least, tiles * camera.scale + 2),
    );
    const path = new Path2D();
    path.rect(middle.x - across / 2, middle.y - down / 2, across, down);
    stroke(context, path, DARK, 4);
    stroke(context, path, color, 2);
  };
  if (state.outlined) frame(state.outlined, 22, BRIGHT);
  if (state.hovered && (state.isAiming || camera.scale >= 4))
    frame(state.hovered, state.isAiming ? 12 : 0, '#fff');
  if (state.pinned) {
    if (camera.scale >= 4) frame(state.pinned, 0, BRIGHT);
    const { x, y } = camera.pixelOf({ x: state.pinned.x + 0.5, y: state.pinned.y });
    const pin = new Path2D(`M${x} ${y}c-3-7-9-11-9-18a9 9 0 0 1 18 0c0 7-6 11-9 18z`);
    const dot = new Path2D(`M${x - 3} ${y - 18}a3 3 0 0 1 6 0a3 3 0 0 1-6 0`);
    context.fillStyle = BRIGHT;
    context.fill(pin);
    stroke(context, pin, DARK, 1.5);
    context.fillStyle = DARK;
    context.fill(dot);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Path2D} path @param {string} strokeStyle @param {number} lineWidth */
function stroke(context, path, strokeStyle, lineWidth) {
  Object.assign(context, { strokeStyle, lineWidth }).stroke(path);
}

/** The lines before every `step` columns and rows, and where to number each.
 * @param {World} world @param {number} step */
function gridOf({ camera, manifest: { size } }, step) {
  const [lines, { sight }] = [new Path2D(), camera];
  const numbers = [];
  const [first, last] = [
    camera.pixelOf({ x: 0, y: 0 }),
    camera.pixelOf({ x: size.width, y: size.height }),
  ];
  const [left, top] = [Math.max(0, first.x), Math.max(0, first.y)];
  const [right, bottom] = [Math.min(camera.width, last.x), Math.min(camera.height, last.y)];
  const from = (/** @type {number} */ tile) => Math.max(0, Math.ceil(tile / step) * step);
  for (let tile = from(sight.x); tile < Math.min(size.width, sight.x + sight.width); tile += step) {
    const x = Math.round(first.x + tile * camera.scale) + 0.5;
    lines.moveTo(x, top);
    lines.lineTo(x, bottom);
    numbers.push({ tile, x: x + 4, y: top + 12 });
  }
  for (
    let tile = from(sight.y);
    tile < Math.min(size.height, sight.y + sight.height);
    tile += step
  ) {
    const y = Math.round(first.y + tile * camera.scale) + 0.5;
    lines.moveTo(left, y);
    lines.lineTo(right, y);
    if (y > top + 14) numbers.push({ tile, x: left + 4, y: y + 12 });
  }
  return { lines, numbers };
}

/** @param {CanvasRenderingContext2D} context @param {World} world */
function drawGrid(context, world) {
  const { lines, numbers } = gridOf(world, roundNumber(64 / world.camera.scale));
  // Dark on light shows on any ground.
  stroke(context, lines, '#ffffff40', 3);
  stroke(context, lines, `${DARK}80`, 1);
  Object.assign(context, { font: '11px system-ui, sans-serif', fillStyle: DARK });
  Object.assign(context, { strokeStyle: '#fff', lineWidth: 3 });
  for (const { tile, x, y } of numbers) {
    context.strokeText(String(tile), x, y);
    context.fillText(String(tile), x, y);
  }
}

/** @param {CanvasRenderingContext2D} context @param {World} world @param {Sketch} sketch */
function drawSketch(context, { camera }, { shape, tiles, reach }) {
  const corners = tiles.map(({ x, y }) => camera.pixelOf({ x: x + 0.5, y: y + 0.5 }));
  const [line, dots] = [new Path2D(), new Path2D()];
  for (const { x, y } of corners) {
    line.lineTo(x, y);
    dots.moveTo(x + 4, y);
    dots.arc(x, y, 4, 0, 2 * Math.PI);
  }
  context.fillStyle = `${SKETCH}40`;
  if (shape === 'polygon') {
    line.closePath();
    context.fill(line, 'evenodd');
  } else if (corners.length === 1) {
    const disc = new Path2D();
    disc.arc(corners[0].x, corners[0].y, reach * camera.scale, 0, 2 * Math.PI);
    context.fill(disc);
  } else if (reach > 0) stroke(context, line, `${SKETCH}40`, 2 * reach * camera.scale);
  stroke(context, line, '#fff', 4);
  stroke(context, line, SKETCH, 2);
  context.fillStyle = '#fff';
  context.fill(dots);
  stroke(context, dots, SKETCH, 2);
}
