// What is wrong with a save. A finding that has tiles leads to them.

/** @import { Finding } from '../types.js' */
/** @import { World } from '../state.js' */

import { button, element } from '../dom.js';
import { chooseView, goTo } from '../state.js';

/** @param {World} world */
export function findingsPanel(world) {
  const { saves } = world.manifest;
  return saves.flatMap(({ file, findings }, side) => {
    if (findings.length === 0) return [];
    const items = findings.map((finding) => element('li', {}, findingRow(world, finding, side)));
    return [element('h3', 'file', file), element('ul', 'rows', ...items)];
  });
}

/** @param {World} world @param {Finding} finding @param {number} side */
function findingRow(world, { code, severity, message, place, area, view }, side) {
  const parts = [
    element(
      'span',
      'headline',
      element('strong', {}, code),
      element('span', `badge ${severity}`, severity),
    ),
    element('span', {}, message),
    place && element('small', {}, place),
  ];
  if (!area) return element('div', 'row finding', ...parts);
  const show = () => {
    if (view) chooseView(world, view);
    // Of two saves, the one with the finding must be in sight.
    if (world.manifest.changes) world.state.set({ swipe: side === 0 ? 0.95 : 0.05 });
    goTo(world, area);
  };
  return button('row finding', show, ...parts, element('span', 'link', 'Show on the map'));
}
