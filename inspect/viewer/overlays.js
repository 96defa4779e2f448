// Borders, labels and symbols, from what `src/render/page/zoomed.rs` lays out at a few scales.

/** @import { Mark, OverlayData, Save, View } from './types.js' */
/** @import { World } from './state.js' */
/** @typedef {{ data: OverlayData, paths: Paths }} Layout */

import { readBundle } from './bundles.js';
import { drawShapes, Paths, sprite } from './shapes.js';

/** From the bottom up. */
const STACKING = ['borders', 'resources', 'points', 'labels'];
/** How far a label and a symbol may reach from their place, in pixels. */
const LABEL_REACH = 500;
const SYMBOL_REACH = 12;

/** @param {CanvasRenderingContext2D} context @param {World} world @param {Save} save @param {View} view */
export function drawOverlays(context, world, save, view) {
  const shown = save.overlays.filter(({ key }) => world.state.overlays.includes(key));
  for (const { key, scales } of STACKING.flatMap((it) => shown.filter((one) => one.key === it))) {
    const layout = nearestLayout(world, `${save.prefix}-${key}`, scales);
    if (!layout) continue;
    context.save();
    drawLayout(context, world, save, view, layout);
    context.restore();
  }
}

/** The layout for this scale, or until that is loaded, the nearest at hand.
 * @param {World} world @param {string} overlay @param {number[]} scales */
function nearestLayout({ cache, camera, source }, overlay, scales) {
  const wanted = Math.max(
    0,
    scales.findLastIndex((scale) => scale <= 1.04 * camera.scale),
  );
  const load = async () => {
    const { json } = await readBundle(source, `${overlay}-${wanted}`);
    return /** @type {Layout} */ ({ data: json, paths: new Paths(json.paths) });
  };
  const nearest = [...scales.keys()].toSorted(
    (a, b) => Math.abs(a - wanted) - Math.abs(b - wanted),
  );
  for (const index of nearest) {
    const layout = cache.get(`${overlay}-${index}`, index === wanted ? load : undefined);
    if (layout) return layout;
  }
  return undefined;
}

/**
 * @param {CanvasRenderingContext2D} context @param {World} world @param {Save} save
 * @param {View} view @param {Layout} layout
 */
function drawLayout(context, { camera }, { size }, view, { data, paths }) {
  const { ground = [], marks = [] } = data.styles[view.style] ?? data.styles.atlas;
  const density = context.canvas.width / camera.width;
  const corner = camera.pixelOf({ x: 0, y: 0 });
  const stretch = (camera.scale * size.width) / data.pixels.width;
  const down = (camera.scale * size.height) / data.pixels.height;
  context.setTransform(density, 0, 0, density, 0, 0);
  context.transform(stretch, 0, 0, down, corner.x, corner.y);
  const sight = {
    x: (-corner.x - SYMBOL_REACH) / stretch,
    y: (-corner.y - SYMBOL_REACH) / down,
    width: (camera.width + 2 * SYMBOL_REACH) / stretch,
    height: (camera.height + 2 * SYMBOL_REACH) / down,
  };
  drawShapes(context, ground, paths, { stretch, sight });

  // Below the scale of their layout, marks shrink with the map so as not to overlap.
  const grown = density * Math.min(1, stretch);
  /** @param {Mark} mark @param {number} reach */
  const pixelsOf = ({ at }, reach) => {
    const pixels = [];
    for (let index = 0; index < at.length; index += 2) {
      const x = corner.x + at[index] * camera.scale;
      const y = corner.y + at[index + 1] * camera.scale;
      if (x < -reach || y < -reach || x > camera.width + reach || y > camera.height + reach)
        continue;
      pixels.push({ x: Math.round(x * density), y: Math.round(y * density) });
    }
    return pixels;
  };
  for (const mark of marks) {
    if (mark.at.length > 2) {
      const stamp = sprite(mark.shapes, paths, 2 * SYMBOL_REACH, grown);
      const half = stamp.width / 2;
      context.resetTransform();
      for (const { x, y } of pixelsOf(mark, SYMBOL_REACH))
        context.drawImage(stamp, x - half, y - half);
      continue;
    }
    for (const { x, y } of pixelsOf(mark, LABEL_REACH)) {
      context.setTransform(grown, 0, 0, grown, x, y);
      drawShapes(context, mark.shapes, paths);
    }
  }
}
