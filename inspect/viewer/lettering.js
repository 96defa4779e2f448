// Text along a line, in the browser's own fonts.

/** @import { Point, TextShape } from './types.js' */
/** @typedef {{ font: string, parts: (Point & { text: string, angle: number })[] }} Layout */

const SERIF = 'Georgia, "Noto Serif", "DejaVu Serif Condensed", "DejaVu Serif", serif';
/** @type {Record<string, string | undefined>} */
const FACES = { bold: 'bold', italic: 'italic' };
/** @type {WeakMap<TextShape, Layout>} */
const layouts = new WeakMap();
const graphemes = new Intl.Segmenter();

/** @param {CanvasRenderingContext2D} context @param {TextShape} shape @param {Point[]} baseline */
export function drawText(context, shape, baseline) {
  const layout = layouts.get(shape) ?? layOut(context, shape, baseline);
  layouts.set(shape, layout);
  Object.assign(context, { font: layout.font, textAlign: 'center', fillStyle: shape.color });
  const origin = context.getTransform();
  const write = (/** @type {'strokeText' | 'fillText'} */ how) => {
    for (const { text, x, y, angle } of layout.parts) {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      context.transform(cos, sin, -sin, cos, x, y);
      context[how](text, 0, 0);
      context.setTransform(origin);
    }
  };
  if (shape.halo) {
    Object.assign(context, { strokeStyle: shape.halo, lineWidth: shape.haloWidth });
    write('strokeText');
  }
  write('fillText');
}

/**
 * @param {CanvasRenderingContext2D} context @param {TextShape} shape @param {Point[]} baseline
 * @returns {Layout}
 */
function layOut(context, { text, face, size, spacing }, baseline) {
  const fontOf = (/** @type {number} */ pixels) => `${FACES[face] ?? ''} ${pixels}px ${SERIF}`;
  // Scripts without capitals may join their letters, or run from right to left.
  const staysWhole = /\p{Lo}/u.test(text) || (spacing === 0 && baseline.length <= 2);
  const parts = staysWhole ? [text] : Array.from(graphemes.segment(text), (it) => it.segment);
  context.font = fontOf(size);
  const widths = parts.map((part) => context.measureText(part).width);
  const width = widths.reduce((all, it) => all + it + spacing, -spacing);
  const steps = baseline
    .slice(1)
    .map(({ x, y }, at) => Math.hypot(x - baseline[at].x, y - baseline[at].y));
  const length = steps.reduce((all, it) => all + it, 0);
  // The line is longer than the room that was kept for the text, by its size at each end.
  const shrink = Math.min(1, (length - 1.8 * size) / width);
  let ahead = (length - width * shrink) / 2;
  const placed = parts.map((part, index) => {
    let [left, step] = [ahead + (widths[index] * shrink) / 2, 0];
    ahead += (widths[index] + spacing) * shrink;
    while (step < steps.length - 1 && left > steps[step]) left -= steps[step++];
    const [from, to] = [baseline[step], baseline[step + 1]];
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    return {
      text: part,
      x: from.x + left * Math.cos(angle),
      y: from.y + left * Math.sin(angle),
      angle,
    };
  });
  return { font: fontOf(size * shrink), parts: placed };
}
