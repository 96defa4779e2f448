import { browserStore, decode, generate, render } from 'sov-save';

const store = browserStore({ formatVersion: 2 });
const $ = (id) => document.getElementById(id);
let world;
let queue = Promise.resolve();

/** Runs one job at a time, and shows what it returns or why it failed. */
function act(doing, job) {
  queue = queue.then(async () => {
    report(`${doing}…`);
    document.body.ariaBusy = 'true';
    // Lets the page paint before the work takes the thread.
    await new Promise((resolve) => setTimeout(resolve, 20));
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
  return `Seed ${save.seed}, ${width}×${height}, ${save.strategicPoints.length} strategic points.`;
}

function open(file) {
  if (file) act('Opening', async () => show(await decode(file)));
}

function row({ id, name, seed, createdAt }) {
  const jobs = {
    Load: async () => show(await store.loadGame(id)),
    Export: () => store.downloadSave(id).then(() => `Exported ${name}.`),
    Delete: () =>
      store
        .deleteSave(id)
        .then(list)
        .then(() => `Deleted ${name}.`),
  };
  const item = element('li', name);
  item.append(element('small', `Seed ${seed}, ${new Date(createdAt).toLocaleString()}`));
  for (const [label, job] of Object.entries(jobs)) {
    const button = item.appendChild(element('button', label));
    button.addEventListener('click', () => act('Working', job));
  }
  return item;
}

async function list() {
  $('saves').replaceChildren(...(await store.listSaves()).map(row));
}

$('generate').addEventListener('submit', (event) => {
  event.preventDefault();
  const side = Number($('side').value);
  const recipe = { preset: $('preset').value, map: { width: side, height: side } };
  act('Generating', async () => show(await generate($('seed').value, recipe)));
});

$('save').addEventListener('submit', (event) => {
  event.preventDefault();
  act('Saving', async () => {
    if (!world) return 'There is no world to save yet.';
    const { worldMap, seed, strategicPoints } = world;
    const meta = await store.saveGame(worldMap, seed, strategicPoints, $('name').value);
    await list();
    return `Saved ${meta.name}.`;
  });
});

$('view').addEventListener('change', () => world && act('Drawing', () => show(world)));
$('file').addEventListener('change', () => open($('file').files[0]));
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  event.preventDefault();
  open(event.dataTransfer.files[0]);
});

list().catch((error) => report(error.message, 'failed'));
