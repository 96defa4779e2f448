// The world that is open, and its viewer.

import { view } from 'sov-save/viewer';
import { $ } from './status.js';

/** `save` is what the package read, if it could, and `id` is that of its stored copy. */
export const current = { save: undefined, id: undefined };
let viewer;

/** Shows a file, even one that `read` refuses for its damage, and says what it holds. */
export async function show(file, name, read, id) {
  const next = await view($('map'), file, { name }).catch((cause) => {
    throw new Error(`${name} cannot be opened: ${cause.message}`, { cause });
  });
  viewer?.close();
  viewer = next;
  Object.assign(current, { save: undefined, id });
  Object.assign($('store'), { disabled: true });
  markStored([{ id }]);
  const save = await read().catch((cause) => {
    throw new Error(`${name} is damaged, and cannot be saved: ${cause.message}`, { cause });
  });
  current.save = save;
  $('store').disabled = false;
  const { width, height } = save.worldMap;
  const warning = save.unknown.knownDamage ? ' Part of it reads as zeros; try sov repair.' : '';
  const keeping = id ? '' : ' It is not stored until you save it.';
  return `Seed ${save.seed}, ${width}×${height}.${warning}${keeping}`;
}

/** Says whether the open world is among these saves. */
export function markStored(metas) {
  const isStored = current.id !== undefined && metas.some(({ id }) => id === current.id);
  if (viewer) $('kept').textContent = isStored ? 'stored' : 'not stored';
}
