// The values of tiles, from what `src/viewer/floats.rs` and `readout.rs` write.

/** @import { Coloring, Point, Save, Size, Source } from './types.js' */
/** @import { World } from './state.js' */
/** @typedef {{ label: string, planes: string[], texts: Record<string, string> }} ReadoutLine */

import { readBundle } from './bundles.js';

/** The bits of a piece's floats. @param {Source} source @param {string} name */
async function readFloats(source, name) {
  const { json, runs: widths, noise } = await readBundle(source, name);
  const { width, height, passes } = /** @type {Size & { passes: number }} */ (json);
  const packed = new DataView(noise.buffer, noise.byteOffset);
  const values = new Uint32Array(8 * widths.length);
  for (let index = 0, bit = 0; index < values.length; index++) {
    const [bits, at, skip] = [widths[index >> 3], bit >> 3, bit & 7];
    const top = (packed.getUint8(at + 4) << 24) << (8 - skip);
    const word = (packed.getUint32(at, true) >>> skip) | top;
    const folded = bits === 32 ? word : word & ~(-1 << bits);
    values[index] = (folded >>> 1) ^ -(folded & 1);
    bit += bits;
  }
  for (let pass = passes - 1; pass >= 0; pass--) sumUp(values, pass % 2 ? width : 1);
  return { width, height, values };
}

/** @param {Source} source @param {string} name */
async function readPlanes(source, name) {
  const { json, runs } = await readBundle(source, name);
  const { size, planes, lines, ownerLostBit } =
    /** @type {{ size: Size, planes: string[], lines: ReadoutLine[], ownerLostBit: number }} */ (
      json
    );
  const tiles = size.width * size.height;
  const plane = (/** @type {number} */ index) =>
    sumUp(runs.subarray(index * tiles, (index + 1) * tiles), size.width);
  return {
    ...size,
    lines,
    ownerLostBit,
    planes: Object.fromEntries(planes.map((it, at) => [it, plane(at)])),
  };
}

/** Undoes differences from the value `step` before.
 * @template {Uint8Array | Uint32Array} Values @param {Values} values @param {number} step */
function sumUp(values, step) {
  for (let index = step; index < values.length; index++) values[index] += values[index - step];
  return values;
}

/**
 * What `sov inspect --tile` says of a tile after its position, and the number of its owner. Until
 * that is loaded it gives nothing.
 * @param {World} world @param {Save} save @param {Point} tile
 */
export function readTile({ manifest: { pieceSide }, source, cache }, save, { x, y }) {
  /** @template T @param {string} what @param {(source: Source, name: string) => Promise<T>} read */
  const loaded = (what, read) => {
    const name = `${save.prefix}-${what}-0-${Math.floor(x / pieceSide)}-${Math.floor(y / pieceSide)}`;
    return cache.get(name, () => read(source, name));
  };
  const piece = loaded('readout', readPlanes);
  if (!piece) return undefined;
  const index = (y % pieceSide) * piece.width + (x % pieceSide);
  const lines = piece.lines.flatMap(({ label, planes, texts }) => {
    const text = texts[planes.reduce((key, plane) => key * 256 + piece.planes[plane][index], 0)];
    if (text !== undefined) return [{ label, text }];
    const floats = loaded(label, readFloats);
    return floats
      ? [{ label, text: floatText(new Float32Array(floats.values.buffer)[index]) }]
      : [];
  });
  const owner =
    piece.planes.lost[index] & piece.ownerLostBit ? undefined : piece.planes.ownership[index];
  return lines.length === piece.lines.length ? { lines, owner } : undefined;
}

/** An `f32` as Rust prints it: in the fewest digits that tell it from any other.
 * @param {number} value */
function floatText(value) {
  if (Number.isNaN(value)) return 'NaN';
  if (value < 0 || Object.is(value, -0)) return `-${unsignedFloatText(-value)}`;
  return unsignedFloatText(value);
}

/** @param {number} value */
function unsignedFloatText(value) {
  if (value === Infinity) return 'inf';
  let short = NaN;
  for (let digits = 1; Math.fround(short) !== value; digits++) {
    short = Number(value.toPrecision(digits));
    // Above a power of two, floats are twice as far apart as below it.
    if (Math.fround(short) < value) short = Number((value * (1 + 2 ** -25)).toPrecision(digits));
  }
  if (short !== 0 && (short < 1e-4 || short >= 1e16)) return short.toExponential().replace('+', '');
  return Number.isInteger(short) ? `${short}.0` : String(short);
}

/** A piece of a layer in its colours.
 * @param {Source} source @param {Save} save @param {Coloring} coloring @param {string} piece */
export async function colorLayer(source, { prefix }, { layer, isFloat, steps }, piece) {
  const { width, height, values } = isFloat
    ? await readFloats(source, `${prefix}-${layer}-${piece}`)
    : await readPlanes(source, `${prefix}-readout-${piece}`).then((it) => ({
        ...it,
        values: it.planes[layer],
      }));
  const starts = Float64Array.from([...steps.map(([start]) => start), Infinity]);
  const colors = new Uint32Array(Uint8Array.from(steps.flatMap(([, rgb]) => [...rgb, 255])).buffer);
  const picture = new ImageData(width, height);
  const pixels = new Uint32Array(picture.data.buffer);
  // Neighbours are alike, so the search starts from the last one's step.
  for (let index = 0, step = 0; index < pixels.length; index++) {
    while (values[index] < starts[step]) step--;
    while (values[index] >= starts[step + 1]) step++;
    pixels[index] = colors[step];
  }
  return createImageBitmap(picture);
}
