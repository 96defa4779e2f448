// The list of nations, each with its figures.

/** @import { Nation } from '../types.js' */
/** @import { World } from '../state.js' */

import { button, counted, element, swatch } from '../dom.js';
import { goTo, latestSave } from '../state.js';

/** @param {Nation} nation */
export function figuresOf({ figures }) {
  const rows = figures.map(([label, value]) => {
    const cell = element('td', {}, value.toLocaleString('en'));
    return element('tr', {}, element('th', { scope: 'row' }, label), cell);
  });
  return element('table', 'figures', element('tbody', {}, ...rows));
}

/** @param {World} world */
export function nationsPanel(world) {
  const { manifest, state } = world;
  const nations = latestSave(manifest).nations.toSorted((a, b) => b.tiles - a.tiles);
  if (nations.length === 0) return [element('p', 'hint', 'This world has no nations.')];
  const items = nations.map((nation) => {
    const { number, name, color, tiles, area } = nation;
    const toggle = () => {
      const opens = state.nation !== number;
      state.set({ nation: opens ? number : null, outlined: null });
      if (opens && area) goTo(world, area);
    };
    const size = element('small', {}, counted(tiles, 'tile'));
    const row = button('row', toggle, swatch(color), element('bdi', 'grow', name), size);
    const figures = figuresOf(nation);
    const item = element('li', {}, row, figures);
    state.watch(['nation', 'tab'], () => {
      figures.hidden = state.nation !== number;
      row.ariaExpanded = String(!figures.hidden);
      if (!figures.hidden) requestAnimationFrame(() => item.scrollIntoView({ block: 'nearest' }));
    });
    return item;
  });
  return [element('ul', 'rows', ...items)];
}
