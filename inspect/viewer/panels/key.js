// A key: what colours and signs mean.

/** @import { KeyEntry } from '../types.js' */

import { element, swatch } from '../dom.js';
import { Paths, sprite } from '../shapes.js';

const SIGN_SIDE = 22;

/** @param {KeyEntry[]} entries */
export function keyOf(entries) {
  return element('ul', 'key', ...entries.map(keyEntry));
}

/** @param {KeyEntry} entry */
function keyEntry(entry) {
  if ('colors' in entry) {
    const labels = element('span', 'labels', ...entry.labels.map((it) => element('span', {}, it)));
    return element(
      'li',
      'ramp',
      swatch(`linear-gradient(to right, ${entry.colors.join()})`),
      labels,
    );
  }
  const label = element('bdi', 'grow', entry.label);
  if ('color' in entry) {
    return element('li', {}, swatch(entry.color), label, element('small', {}, entry.amount));
  }
  const sign = sprite(
    entry.shapes,
    new Paths(entry.paths),
    SIGN_SIDE,
    Math.max(2, devicePixelRatio),
  );
  return element('li', {}, sign, label);
}
