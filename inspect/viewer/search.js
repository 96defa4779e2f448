// The search box, which finds a name or a tile.

/** @import { Rect } from './types.js' */
/** @import { World } from './state.js' */
/** @typedef {{ name: string, kind: string, area: Rect | null, nation?: number }} Hit */

import { isOnMap } from './camera.js';
import { element, fill, icon, newId } from './dom.js';
import { goTo, latestSave } from './state.js';

const MOST_HITS = 8;

/** Text without its letter case and accents. @param {string} text */
function simplified(text) {
  const bare = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  /** @type {Record<string, string>} These have no accent to take off. */
  const plain = { ł: 'l', ø: 'o', đ: 'd', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe' };
  return bare
    .replace(/[łøđıßæœ]/g, (letter) => plain[letter])
    .replace(/\s+/g, ' ')
    .trim();
}

/** @param {World} world @returns {(typed: string) => Hit[] | string} Hits, or why there are none. */
function finder({ manifest }) {
  const { nations, places } = latestSave(manifest);
  /** @type {Hit[]} */
  const all = nations.map(({ name, area, number }) => ({
    name,
    kind: 'nation',
    area,
    nation: number,
  }));
  const named = all.concat(places).map((hit) => ({ hit, text: simplified(hit.name) }));
  return (typed) => {
    const position = /^[[(\s]*(-?\d+)\s*[,;\s]\s*(-?\d+)[\])\s]*$/.exec(typed);
    if (position) {
      const [[x, y], { width, height }] = [position.slice(1).map(Number), manifest.size];
      if (!isOnMap({ x, y }, manifest.size))
        return `The map runs from 0,0 to ${width - 1},${height - 1}.`;
      return [{ name: `${x},${y}`, kind: 'tile', area: { x, y, width: 1, height: 1 } }];
    }
    const wanted = simplified(typed);
    const rank = (/** @type {{ text: string }} */ { text }) =>
      [text === wanted, text.startsWith(wanted), text.includes(` ${wanted}`), true].indexOf(true);
    const hits = named
      .filter(({ text }) => text.includes(wanted))
      .toSorted((a, b) => rank(a) - rank(b));
    return hits.length > 0
      ? hits.slice(0, MOST_HITS).map(({ hit }) => hit)
      : 'Nothing has that name.';
  };
}

/** @param {World} world @param {HTMLElement} map It takes the focus after a search. */
export function createSearch(world, map) {
  const find = finder(world);
  const list = element('ul', { id: newId(), role: 'listbox', ariaLabel: 'Places found' });
  const whyNone = element('p', { role: 'status' });
  const field = element('input', {
    type: 'search',
    role: 'combobox',
    placeholder: 'Find a name or x,y',
    ariaLabel: 'Find a name or x,y',
    ariaAutoComplete: 'list',
    ariaExpanded: 'false',
    autocomplete: 'off',
    spellcheck: false,
  });
  field.setAttribute('aria-controls', list.id);
  /** @type {Hit[]} */
  let hits = [];
  let active = 0;

  const choose = (/** @type {Hit} */ { area, nation }) => {
    if (nation !== undefined) world.state.set({ tab: 'Nations', nation });
    // On a phone, that panel has just taken some of the map's room.
    world.camera.resize(map.clientWidth, map.clientHeight);
    if (area) goTo(world, area);
    map.focus({ preventScroll: true });
  };
  const showHits = () => {
    const options = hits.map((hit, index) => {
      const properties = {
        id: `${list.id}-${index}`,
        role: 'option',
        ariaSelected: String(index === active),
      };
      const option = element(
        'li',
        properties,
        element('bdi', 'grow', hit.name),
        element('small', {}, hit.kind),
      );
      option.addEventListener('click', () => choose(hit));
      return option;
    });
    fill(list, ...options);
    field.ariaExpanded = String(hits.length > 0);
    field.setAttribute('aria-activedescendant', options[active]?.id ?? '');
  };
  const search = (/** @type {string} */ typed) => {
    const found = typed.trim() ? find(typed) : '';
    [hits, whyNone.textContent] = typeof found === 'string' ? [[], found] : [found, ''];
    active = 0;
    showHits();
  };
  field.addEventListener('input', () => search(field.value));
  field.addEventListener('focus', () => {
    field.select();
    search(field.value);
  });
  field.addEventListener('blur', () => search(''));
  // The field keeps the focus, or the list would go before the click arrived.
  list.addEventListener('mousedown', (event) => event.preventDefault());
  field.addEventListener('keydown', (event) => {
    if (event.isComposing) return;
    if (event.key === 'Escape') map.focus({ preventScroll: true });
    else if (event.key === 'Enter' && hits[active]) choose(hits[active]);
    else if (hits.length > 0 && ['ArrowDown', 'ArrowUp'].includes(event.key)) {
      active = (active + (event.key === 'ArrowUp' ? hits.length - 1 : 1)) % hits.length;
      showHits();
    } else return;
    event.preventDefault();
  });
  const label = element('label', {}, icon('search'), field);
  return {
    root: element(
      'div',
      { className: 'search', role: 'search' },
      label,
      element('div', 'card', list, whyNone),
    ),
    field,
  };
}
