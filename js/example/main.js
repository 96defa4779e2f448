// Generating, opening and saving. The package does all slow work in workers.

import { decode, encode, generate, isPersistent } from 'sov-save';
import { list, store } from './saves.js';
import { $, act, report } from './status.js';
import { current, show } from './world.js';

let generating;

function open(file) {
  if (!file) return;
  act(`Opening ${file.name}`, async () => {
    const summary = await show(file, file.name, () => decode(file));
    $('name').value = current.save.meta.name;
    return summary;
  });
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
    const name = `New ${recipe.preset} world`;
    const save = await generate(seed, recipe, { name, onProgress, signal });
    $('running').hidden = true;
    report('Drawing…');
    return await show(await encode(save), name, async () => save);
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
    if (!current.save) return 'There is no world to save yet.';
    const { worldMap, seed, strategicPoints } = current.save;
    const meta = await store().saveGame(worldMap, seed, strategicPoints, $('name').value);
    current.id = meta.id;
    void isPersistent().then((isKept) => ($('eviction').hidden = isKept));
    await list();
    return `Saved ${meta.name}.`;
  });
});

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
