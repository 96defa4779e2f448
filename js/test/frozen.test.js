// `frozen/0.1.0.json` is a browser's storage as that version left it, with what it then loaded.
// It never changes.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { testInBoth } from './support/browser.js';

const frozen = JSON.parse(readFileSync(new URL('frozen/0.1.0.json', import.meta.url), 'utf8'));

async function restored(page) {
  await page.evaluate(async (stored) => {
    Object.assign(localStorage, stored.localStorage);
    for (const record of stored.records) {
      const blob = Uint8Array.from(atob(record.blob), (it) => it.charCodeAt(0)).buffer;
      await game.inDatabase((saves) => saves.put({ ...record, blob }));
    }
  }, frozen);
  return page;
}

testInBoth('the saves, state and items of version 0.1.0 load whole', async (page) => {
  const seen = await (
    await restored(page)
  ).evaluate(async (lands) => {
    const [saves, provinces] = [{}, []];
    for (const { id } of await sov.listSaves()) {
      const { worldMap, source: _, ...rest } = await sov.loadGame(id);
      const layers = (await game.layerDigests(worldMap)).map((it) => it.slice(0, 16));
      provinces.push(...(rest.nations ?? []).flatMap((it) => it.provinces?.size ?? []));
      saves[id] = { ...rest, layers };
    }
    const [state, items] = [await sov.loadState(), await sov.loadItems({ lands })];
    state.save();
    items.save();
    const parts = { saves, state, items: items.resolve(), localStorage: { ...localStorage } };
    return { json: JSON.stringify(parts), provinces };
  }, frozen.lands);
  const { saves, state, items, localStorage } = frozen;
  assert.deepEqual(JSON.parse(seen.json), { saves, state, items, localStorage });
  // That version wrote `{}` for a Set of provinces.
  assert.deepEqual(seen.provinces, [16, 14]);
});

testInBoth('autosave carries on from the base and deltas of version 0.1.0', async (page) => {
  const seen = await (
    await restored(page)
  ).evaluate(async () => {
    const world = await sov.loadGame((await sov.listSaves())[0].id);
    world.unknown.turn++;
    const autosave = sov.startAutosave(() => world, { keep: 2 });
    await autosave.saveNow();
    const autosaves = (await sov.listSaves()).filter(({ name }) => name === 'Autosave');
    const loaded = await Promise.all(autosaves.map(({ id }) => sov.loadGame(id)));
    return [loaded.map((it) => it.unknown.turn), await game.inDatabase((saves) => saves.count())];
  });
  assert.deepEqual(seen, [[3, 2], frozen.records.length]);
});
