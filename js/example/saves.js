// The list of stored saves.

import { browserStore, decode } from 'sov-save';
import { $, act } from './status.js';
import { markStored, show } from './world.js';

/** The saves that were deleted in this visit, as files, so that each can be put back. */
const deleted = new Map();

const chosenVersion = () => ({ formatVersion: Number($('version').value) });

export const store = () => browserStore(chosenVersion());

function element(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

async function load({ id, name }) {
  const reading = () => store().loadGame(id, { lenient: true });
  return show(await store().exportSave(id), name, reading, id);
}

/** A damaged save cannot change its version, and goes out as it is, for `sov repair`. */
async function download({ id, name }) {
  let form = `in version ${chosenVersion().formatVersion}`;
  const file = await store()
    .exportSave(id, chosenVersion())
    .catch((error) => {
      form = `as it is stored, since ${error.message}`;
      return store().exportSave(id);
    });
  // The browser takes out whatever a file's name cannot hold.
  const link = {
    href: URL.createObjectURL(file),
    download: `${name.trim().slice(0, 60) || id}.sov`,
  };
  Object.assign(element('a'), link).click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return `Exported ${name} ${form}.`;
}

/** A save that does not load could not be put back, so deleting it needs a yes. */
async function remove(meta) {
  if (deleted.has(meta.id)) return `Deleted ${meta.name}.`;
  const file = await store()
    .exportSave(meta.id)
    .catch(() => undefined);
  const loads = file && (await decode(file).then(Boolean, () => false));
  if (!loads && !confirm(`${meta.name} is damaged. Delete it for good?`)) return 'Nothing deleted.';
  await store().deleteSave(meta.id);
  if (loads) deleted.set(meta.id, { meta, file });
  await list();
  return `Deleted ${meta.name}.`;
}

async function restore({ id, name }) {
  if (deleted.has(id)) {
    const { meta, file } = deleted.get(id);
    await browserStore({ formatVersion: meta.formatVersion }).importSave(file, { lenient: true });
  }
  deleted.delete(id);
  await list();
  return `Restored ${name}.`;
}

/** A deleted save keeps its row, so that no other Delete button moves under the pointer. */
function row(meta) {
  const { id, name, seed, createdAt, formatVersion, unreadable } = meta;
  const isDeleted = deleted.has(id);
  const jobs = {
    Load: () => load(meta),
    Export: () => download(meta),
    Delete: () => remove(meta),
    ...(isDeleted && { Undo: () => restore(meta) }),
  };
  const details = unreadable
    ? 'Unreadable'
    : `Seed ${seed}, version ${formatVersion}, ${new Date(createdAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}`;
  const item = Object.assign(element('li'), { className: isDeleted ? 'deleted' : '' });
  item.append(element('span', name), element('small', details));
  for (const [label, job] of Object.entries(jobs)) {
    const button = item.appendChild(element('button', label));
    button.disabled = isDeleted && label !== 'Undo';
    button.addEventListener('click', ({ detail }) => detail < 2 && act('Working', job));
  }
  return item;
}

export async function list() {
  const stored = await store().listSaves();
  for (const { id } of stored) deleted.delete(id);
  const metas = [...stored, ...Array.from(deleted.values(), ({ meta }) => meta)];
  markStored(stored);
  $('saves').replaceChildren(...metas.toSorted((a, b) => b.createdAt - a.createdAt).map(row));
}
