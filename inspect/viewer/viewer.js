// Puts the viewer together in an element.

/** @import { Manifest, Source } from './types.js' */
/** @import { World } from './state.js' */

import { addressOf, followAddress } from './address.js';
import { readBundle } from './bundles.js';
import { Cache } from './cache.js';
import { Camera } from './camera.js';
import { createScaleBar, createZoomButtons, followShortcuts } from './controls.js';
import { copy, element, fill, iconButton } from './dom.js';
import { createMap } from './map.js';
import { createReadout } from './readout.js';
import { createSearch } from './search.js';
import { latestSave, State } from './state.js';
import { createSwipe } from './swipe.js';
import { createTabs } from './tabs.js';

const MESSAGE_MS = 2500;

/**
 * Fills `container` with a viewer, until `signal` fires.
 * @param {HTMLElement} container
 * @param {Source} source
 * @param {{ signal: AbortSignal, usesAddress?: boolean }} options
 */
export async function mountViewer(container, source, { signal, usesAddress }) {
  const manifest = /** @type {Manifest} */ ((await readBundle(source, 'manifest')).json);
  signal.throwIfAborted();
  const message = element('p', { className: 'message', role: 'status' });
  let timer = 0;
  const announce = (/** @type {string} */ text, duration = MESSAGE_MS) => {
    message.textContent = text;
    clearTimeout(timer);
    timer = setTimeout(() => (message.textContent = ''), duration);
  };
  const cache = new Cache((error) =>
    announce(error instanceof Error ? error.message : String(error), 5 * MESSAGE_MS),
  );
  const [camera, state] = [new Camera(manifest.size), new State(manifest)];
  /** @type {World} */
  const world = { manifest, source, cache, camera, state, announce, signal };

  const map = createMap(world);
  const search = createSearch(world, map);
  const stage = element('div', manifest.changes ? 'stage paired' : 'stage', map);
  stage.append(...(manifest.changes ? [createSwipe(world, stage)] : []));
  stage.append(createReadout(world), createZoomButtons(world), createScaleBar(world), message);
  const heading = headingOf(world, usesAddress);
  const isNarrow = () => getComputedStyle(layout).getPropertyValue('--narrow') !== '';
  const tabs = createTabs(world, isNarrow);
  const layout = element(
    'div',
    'layout',
    heading,
    search.root,
    stage,
    element('div', 'sidebar', ...tabs.parts),
  );
  const root = element('div', { className: 'sov-viewer', tabIndex: -1 }, layout);
  followShortcuts(root, world, search.field);
  fill(container, root);
  signal.addEventListener('abort', () => root.remove());

  tabs.openFirst();
  // A window that is widened has room for a panel again.
  addEventListener('resize', () => isNarrow() || tabs.openFirst(), { signal });
  camera.resize(map.clientWidth, map.clientHeight);
  if (usesAddress) followAddress(world);
  return { map, title: heading.firstChild?.textContent ?? '' };
}

/** @param {World} world @param {boolean | undefined} hasLink */
function headingOf(world, hasLink) {
  const { saves, changes } = world.manifest;
  const { name, file, seed } = latestSave(world.manifest);
  const sizes = new Set(saves.map(({ size }) => `${size.width} × ${size.height}`));
  const title = changes ? saves.map((save) => save.file).join(' → ') : file;
  const facts = [name !== file && name, seed !== null && `seed ${seed}`, [...sizes].join(' → ')];
  const details = facts.filter(Boolean).join(' · ');
  const copyLink = async () => {
    const isCopied = await copy(addressOf(world));
    world.announce(
      isCopied ? 'Copied a link to this place and view.' : 'Copy the address bar instead.',
    );
  };
  return element(
    'header',
    'heading',
    element('h2', { title }, title),
    element('p', { title: details }, details),
    hasLink && iconButton('link', 'Copy a link to this place and view', () => void copyLink()),
  );
}
