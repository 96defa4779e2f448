// The card that tells of the tile that is pinned, or else pointed at.

/** @import { Point } from './types.js' */
/** @import { World } from './state.js' */

import { isOnMap } from './camera.js';
import { button, element, fill, iconButton, swatch } from './dom.js';
import { figuresOf } from './panels/nations.js';
import { latestSave } from './state.js';
import { readTile } from './tiles.js';

/** The pixels that a card keeps from its tile. */
const CLEARANCE = 8;

/** @param {World} world */
export function createReadout(world) {
  const { state, cache, camera, manifest } = world;
  const cards = { pinned: createCard(world, true), hovered: createCard(world, false) };
  const className = manifest.changes ? 'readouts paired' : 'readouts';
  const root = element('div', className, cards.pinned.root, cards.hovered.root);
  const show = () => {
    // Tiles that only pass under the pointer are not worth loading.
    if (camera.isMoving && !state.pinned) return;
    const isPinned = JSON.stringify(state.hovered) === JSON.stringify(state.pinned);
    cards.pinned.show(state.pinned);
    cards.hovered.show(isPinned ? null : state.hovered);
    const [tile, card] = state.pinned
      ? [state.pinned, cards.pinned]
      : [state.hovered, cards.hovered];
    if (tile) keepClear(root, card.root, camera.pixelOf({ x: tile.x + 0.5, y: tile.y + 0.5 }));
  };
  state.watch(['pinned', 'hovered'], show);
  cache.listeners.add(show);
  camera.listeners.add(show);
  return root;
}

/** Moves the cards to the other side of the map if one would hide its tile, and there it would not.
 * @param {HTMLElement} cards @param {HTMLElement} card @param {Point} pixel Of the tile. */
function keepClear(cards, card, { x, y }) {
  const hidesTile = () => {
    const [left, top] = [
      x - cards.offsetLeft - card.offsetLeft,
      y - cards.offsetTop - card.offsetTop,
    ];
    return Math.min(left, top, card.offsetWidth - left, card.offsetHeight - top) > -CLEARANCE;
  };
  cards.classList.remove('opposite');
  if (!hidesTile()) return;
  cards.classList.add('opposite');
  if (hidesTile()) cards.classList.remove('opposite');
}

/** @param {World} world @param {boolean} isPinned */
function createCard(world, isPinned) {
  const { manifest, state } = world;
  const [title, body] = [element('h2'), element('div')];
  const unpin = isPinned && iconButton('close', 'Unpin', () => state.set({ pinned: null }));
  const root = element(
    'section',
    `readout card ${isPinned ? 'pinned' : 'hovered'}`,
    element('header', {}, title, unpin),
    body,
  );
  Object.assign(root, {
    hidden: true,
    ariaLabel: isPinned ? 'Pinned tile' : 'Tile under the pointer',
  });
  if (isPinned) root.ariaLive = 'polite';
  let shown = '';

  const show = (/** @type {Point | null} */ tile) => {
    root.hidden = !tile;
    if (!tile || shown === `${tile.x},${tile.y}`) return;
    const reports = manifest.saves.map((save) =>
      isOnMap(tile, save.size) ? readTile(world, save, tile) : null,
    );
    const isLoaded = !reports.includes(undefined);
    title.textContent = `Tile ${tile.x},${tile.y}`;
    root.ariaBusy = String(!isLoaded);
    shown = isLoaded ? `${tile.x},${tile.y}` : '';
    if (!isLoaded) return;

    const rows = (reports.find(Boolean)?.lines ?? []).map(({ label }, line) => {
      const texts = reports.map((report) => report?.lines[line].text ?? 'off the map');
      const cells = texts.map((text) => element('td', {}, text));
      const className = new Set(texts).size > 1 ? 'differs' : '';
      return element('tr', className, element('th', { scope: 'row' }, label), ...cells);
    });
    const names = manifest.saves.map(({ file }) => element('th', { scope: 'col' }, file));
    const head =
      manifest.changes && element('thead', {}, element('tr', {}, element('td'), ...names));
    const owner = latestSave(manifest).nations.find(
      ({ number }) => number === reports.at(-1)?.owner,
    );
    const open = () => state.set({ tab: 'Nations', nation: owner?.number });
    fill(
      body,
      rows.length > 0
        ? element('table', {}, head, element('tbody', {}, ...rows))
        : element('p', 'hint', 'It is off both maps.'),
      isPinned &&
        owner &&
        element(
          'footer',
          {},
          button('row', open, swatch(owner.color), element('bdi', 'grow', owner.name)),
          // Two saves' values leave no room for them.
          !manifest.changes && figuresOf(owner),
        ),
    );
  };
  return { root, show };
}
