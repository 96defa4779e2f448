// Drawing a picture from those of its pieces that are in sight.

/** @import { Save, Size, View } from './types.js' */
/** @import { World } from './state.js' */
/**
 * @typedef {object} Picture
 * @property {string} name
 * @property {Size} size In tiles.
 * @property {number} topLevel
 * @property {(piece: string) => Promise<ImageBitmap>} [makeFinest] Stands in for files at level 0.
 */

import { clamp } from './dom.js';
import { colorLayer } from './tiles.js';

/** From this many pixels a tile, tiles are drawn as squares. */
const CRISP_SCALE = 3;

/** @param {World} world @param {Save} save @param {View} view @returns {Picture[]} */
export function picturesOf({ source }, save, { pictures, coloring }) {
  return pictures.map((name) => ({
    name: `${save.prefix}-${name}`,
    size: save.size,
    topLevel: save.topLevel,
    makeFinest: coloring ? (piece) => colorLayer(source, save, coloring, piece) : undefined,
  }));
}

/**
 * @param {World} world @param {Picture} picture
 * @param {[level: number, column: number, row: number]} piece @param {boolean} mayLoad
 */
function pieceOf({ cache, source }, picture, piece, mayLoad) {
  const name = `${picture.name}-${piece.join('-')}.png`;
  const load = () =>
    (piece[0] === 0 && picture.makeFinest?.(piece.join('-'))) || source.picture(name);
  return cache.get(name, mayLoad ? load : undefined);
}

/** Whether there is something to show for all of it. @param {World} world @param {Picture} picture */
export function canShow(world, picture) {
  return pieceOf(world, picture, [picture.topLevel, 0, 0], true) !== undefined;
}

/** @param {CanvasRenderingContext2D} context @param {World} world @param {Picture} picture */
export function drawPicture(context, world, picture) {
  const { camera, manifest } = world;
  const [{ size, topLevel }, { sight }] = [picture, camera];
  const density = context.canvas.width / camera.width;
  const level = clamp(Math.floor(0.25 - Math.log2(camera.scale * density)), 0, topLevel);
  const side = manifest.pieceSide << level;
  context.imageSmoothingEnabled = camera.scale < CRISP_SCALE;

  /** The tiles in sight along one axis, cut where pieces meet.
   * @param {number} start @param {number} length @param {number} most */
  const spans = (start, length, most) => {
    const [first, end] = [
      Math.max(0, Math.floor(start) - 4),
      Math.min(most, Math.ceil(start + length) + 4),
    ];
    const found = [];
    for (let at = first; at < end; at = (Math.floor(at / side) + 1) * side) {
      found.push([at, Math.min(end, (Math.floor(at / side) + 1) * side)]);
    }
    return found;
  };
  for (const [top, bottom] of spans(sight.y, sight.height, size.height)) {
    for (const [left, right] of spans(sight.x, sight.width, size.width)) {
      // Whole pixels leave no seam between pieces.
      const [from, to] = [
        camera.pixelOf({ x: left, y: top }),
        camera.pixelOf({ x: right, y: bottom }),
      ];
      const [x, y, endX, endY] = [from.x, from.y, to.x, to.y].map((it) => Math.round(it * density));
      // A coarser piece stands in until the right one is here.
      for (let tried = level; tried <= topLevel; tried++) {
        const tiles = manifest.pieceSide << tried;
        const [column, row] = [Math.floor(left / tiles), Math.floor(top / tiles)];
        const image = pieceOf(
          world,
          picture,
          [tried, column, row],
          tried === level || tried === topLevel,
        );
        if (!image) continue;
        const part = [left - column * tiles, top - row * tiles, right - left, bottom - top];
        const [a, b, c, d] = part.map((it) => it / 2 ** tried);
        // A map that is thinner than a pixel still shows.
        context.drawImage(image, a, b, c, d, x, y, Math.max(1, endX - x), Math.max(1, endY - y));
        break;
      }
    }
  }
}
