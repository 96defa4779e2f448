// The panel of views and overlays, with their key.

/** @import { World } from '../state.js' */

import { capitalized, chip, chipGroup, element, fill, newId } from '../dom.js';
import { CHANGES, chooseView, latestSave, viewOf } from '../state.js';
import { keyOf } from './key.js';

/** A checkbox for an overlay. @param {World} world @param {string} key @param {string} label */
export function overlayChip({ state }, key, label) {
  const made = chip({ type: 'checkbox', value: key }, label, (isOn) => {
    const others = state.overlays.filter((it) => it !== key);
    state.set({ overlays: isOn ? [...others, key] : others });
  });
  state.watch(['overlays'], () => (made.input.checked = state.overlays.includes(key)));
  return made.label;
}

/** @param {World} world */
export function layersPanel(world) {
  const { manifest, state } = world;
  const [save, name] = [latestSave(manifest), newId()];
  const viewChips = (/** @type {boolean} */ areStored) =>
    save.views
      .filter(({ storedLayer }) => Boolean(storedLayer) === areStored)
      .map(({ key, storedLayer }) => {
        const label = storedLayer ?? capitalized(key);
        const made = chip({ type: 'radio', name, value: key }, label, () => chooseView(world, key));
        state.watch(['view'], () => (made.input.checked = state.view === key));
        return made.label;
      });
  const stored = element(
    'details',
    {},
    element('summary', {}, 'Layers as stored'),
    element('div', 'chips', ...viewChips(true)),
  );
  const views = chipGroup('View', viewChips(false));
  views.append(stored);
  const overlays = save.overlays.map(({ key }) => key).concat(manifest.changes ? CHANGES : []);
  const key = element('div');
  state.watch(['view', 'overlays'], () => {
    const view = viewOf(save, state.view);
    const shown = save.overlays.filter((it) => state.overlays.includes(it.key));
    stored.open ||= view.storedLayer !== null;
    const title = element('h3', {}, manifest.changes ? `Key of ${save.file}` : 'Key');
    const signs = shown.flatMap(({ entries }) => entries);
    fill(key, title, keyOf(view.entries), signs.length > 0 && keyOf(signs));
  });
  const toggles = overlays.map((it) => overlayChip(world, it, capitalized(it)));
  return [views, chipGroup('Overlays', toggles), key];
}
