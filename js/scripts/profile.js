// For `make bench`: has Chromium store a save in a new profile, as the game does.
// Usage: profile.js SAVE PROFILE [autosave]. With `autosave`, the package stores it as one.

import { resolve } from 'node:path';
import { launch, serve } from './browsers.js';
import { packageFolder } from './tools.js';

const [save, profile, how] = process.argv.slice(2);

async function store(input, isAutosave) {
  const blob = await input.files[0].arrayBuffer();
  const world = await sov.decode(blob);
  const { meta } = world;
  if (isAutosave) await sov.startAutosave(() => world, { interval: Infinity }).saveNow();
  else await game.inDatabase((saves) => saves.add({ id: meta.id, blob, meta }));
}

const [server, browser] = await Promise.all([
  serve(packageFolder),
  launch('chromium', resolve(profile)),
]);
try {
  const page = await browser.newPage();
  await page.goto(`${server.url}/bare.html`);
  const input = await page.evaluateHandle(() =>
    Object.assign(document.createElement('input'), { type: 'file' }),
  );
  await input.uploadFile(resolve(save));
  await page.evaluate(store, input, how === 'autosave');
} finally {
  await browser.close();
  server.close();
}
