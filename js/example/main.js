import { browserStore, decode, generate, isPersistent, render } from 'sov-save';

const store = browserStore({ formatVersion: 2 });
const $ = (id) => document.getElementById(id);
/** The saves that were deleted in this visit, as files, so that each can be put back. */
const deleted = new Map();
let world;
let generating;
let queue = Promise.resolve();

/** Runs one job at a time, and shows what it returns or why it failed. */
function act(doing, job) {
  queue = queue.then(async () => {
    report(`${doing}…`);
    document.body.ariaBusy = 'true';
    await job().then(report, (error) => report(error.message, 'failed'));
    document.body.ariaBusy = 'false';
  });
}

function report(textContent, className = '') {
  Object.assign($('status'), { textContent, className });
}

function element(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

async function show(save) {
  const { width, height } = save.worldMap;
  const scale = Math.min(1, 2048 / Math.max(width, height));
  const picture = await render(save, $('view').value, scale);
  Object.assign($('map'), { width: picture.width, height: picture.height });
  $('map').getContext('2d').putImageData(new ImageData(picture.data, picture.width), 0, 0);
  world = save;
  const points = `${save.strategicPoints.length} strategic points`;
  const warning = save.unknown.knownDamage ? ' Part of it reads as zeros; try sov repair.' : '';
  return `Seed ${save.seed}, ${width}×${height}, ${points}.${warning}`;
}

function open(file) {
  if (file) act('Opening', async () => show(await decode(file)));
}

/** A save that does not load could not be put back, so deleting it needs a yes. */
async function remove(meta) {
  if (deleted.has(meta.id)) return `Deleted ${meta.name}.`;
  const file = await store.exportSave(meta.id).catch(() => undefined);
  const loads = file && (await decode(file).then(Boolean, () => false));
  if (!loads && !confirm(`${meta.name} is damaged. Delete it for good?`)) return 'Nothing deleted.';
  await store.deleteSave(meta.id);
  if (loads) deleted.set(meta.id, { meta, file });
  await list();
  return `Deleted ${meta.name}.`;
}

async function restore({ id, name }) {
  if (deleted.has(id)) await store.importSave(deleted.get(id).file, { lenient: true });
  deleted.delete(id);
  await list();
  return `Restored ${name}.`;
}

/** A deleted save keeps its row, so that no other Delete button moves under the pointer. */
function row(meta) {
  const { id, name, seed, createdAt, unreadable } = meta;
  const isDeleted = deleted.has(id);
  const jobs = {
    Load: async () => show(await store.loadGame(id)),
    Export: () => store.downloadSave(id).then(() => `Exported ${name}.`),
    Delete: () => remove(meta),
    ...(isDeleted && { Undo: () => restore(meta) }),
  };
  const details = unreadable
    ? 'Unreadable'
    : `Seed ${seed}, ${new Date(createdAt).toLocaleString()}`;
  const item = Object.assign(element('li'), { className: isDeleted ? 'deleted' : '' });
  item.append(element('span', name), element('small', details));
  for (const [label, job] of Object.entries(jobs)) {
    const button = item.appendChild(element('button', label));
    button.disabled = isDeleted && label !== 'Undo';
    button.addEventListener('click', ({ detail }) => detail < 2 && act('Working', job));
  }
  return item;
}

async function list() {
  const stored = await store.listSaves();
  for (const { id } of stored) deleted.delete(id);
  const metas = [...stored, ...Array.from(deleted.values(), ({ meta }) => meta)];
  $('saves').replaceChildren(...metas.toSorted((a, b) => b.createdAt - a.createdAt).map(row));
}

function onProgress({ stage, index, count }) {
  Object.assign($('progress'), { value: index, max: count });
  report(`Generating ${stage}…`);
}

async function showGenerated(seed, recipe) {
  generating = new AbortController();
  const { signal } = generating;
  $('running').hidden = false;
  try {
    return await show(await generate(seed, recipe, { onProgress, signal }));
  } catch (error) {
    if (signal.aborted) return 'Cancelled.';
    throw error;
  } finally {
    $('running').hidden = true;
  }
}

$('generate').addEventListener('submit', (event) => {
  event.preventDefault();
  const side = Number($('side').value);
  const recipe = { preset: $('preset').value, map: { width: side, height: side } };
  act('Generating', () => showGenerated($('seed').value, recipe));
});
$('cancel').addEventListener('click', () => generating.abort());

$('save').addEventListener('submit', (event) => {
  event.preventDefault();
  act('Saving', async () => {
    if (!world) return 'There is no world to save yet.';
    const { worldMap, seed, strategicPoints } = world;
    const meta = await store.saveGame(worldMap, seed, strategicPoints, $('name').value);
    void isPersistent().then((isKept) => ($('eviction').hidden = isKept));
    await list();
    return `Saved ${meta.name}.`;
  });
});

$('view').addEventListener('change', () => world && act('Drawing', () => show(world)));
$('file').addEventListener('change', () => {
  open($('file').files[0]);
  // Otherwise choosing the same file again would be no change.
  $('file').value = '';
});
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  event.preventDefault();
  open(event.dataTransfer.files[0]);
});

list().catch((error) => report(error.message, 'failed'));
