import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encode, generate } from 'sov-save';
import { launch, serve } from '../scripts/browsers.js';
import { packageFolder } from '../scripts/tools.js';
import { downloaded, limitStorage, openPage, testInBoth, until } from './support/browser.js';
import { gameFile, SMALL } from './support/game.js';
import { FIXED, scratch, vectors } from './support/machine.js';

testInBoth('records that the game stored are listed, loaded and deleted', async (page) => {
  const seen = await page.evaluate(async () => {
    const world = await sov.generate(42, game.SMALL);
    for (const [id, createdAt] of [
      ['a', 2],
      ['b', 3],
      ['c', 1],
    ]) {
      const record = game.gameRecord(world, { id, name: `Save ${id}`, createdAt });
      await game.inDatabase((saves) => saves.put(record));
    }
    const { worldMap, meta } = await sov.loadGame('a');
    const digests = await Promise.all([world.worldMap, worldMap].map(game.layerDigests));
    const listed = await sov.listSaves();
    await sov.deleteSave('a');
    const left = await game.inDatabase((saves) => saves.getAllKeys());
    return { meta, digests, listed, left, gone: await game.codeOf(sov.loadGame('a')) };
  });
  assert.deepEqual(seen.meta, {
    id: 'a',
    name: 'Save a',
    seed: 42,
    createdAt: 2,
    formatVersion: 1,
  });
  assert.deepEqual(...seen.digests);
  assert.deepEqual(
    seen.listed.map(({ id }) => id),
    ['b', 'a', 'c'],
  );
  assert.deepEqual([seen.listed[1], seen.left, seen.gone], [seen.meta, ['b', 'c'], 'not-found']);
});

testInBoth("a version 1 record has the game's shape and bytes", async (page) => {
  const [ours, theirs] = await page.evaluate(async () => {
    const world = await sov.generate('Avalon', game.SMALL);
    const meta = await sov.saveGame(world.worldMap, world.seed, world.strategicPoints);
    const [record] = await game.inDatabase((saves) => saves.getAll());
    const describe = async (it) =>
      JSON.stringify({ ...it, blob: [it.blob.constructor.name, await game.sha256(it.blob)] });
    return Promise.all([record, game.gameRecord(world, meta)].map(describe));
  });
  assert.equal(ours, theirs);
});

test('a full-size world survives save, restart and load, in both versions', async (t) => {
  const [server, profile] = [await serve(packageFolder), scratch()];
  t.after(server.close);
  const visit = async (script) => {
    const context = await launch('chromium', profile);
    const page = await context.newPage();
    const visited = page.goto(`${server.url}/bare.html`).then(() => page.evaluate(script));
    return visited.finally(() => context.close());
  };
  await visit(async () => {
    const { worldMap, seed, strategicPoints } = await sov.generate(42);
    for (const formatVersion of [1, 2]) {
      await sov.browserStore({ formatVersion }).saveGame(worldMap, seed, strategicPoints);
    }
  });
  const loaded = await visit(async () => {
    const saves = await Promise.all((await sov.listSaves()).map(({ id }) => sov.loadGame(id)));
    return Promise.all(
      saves.map(async (save) => [save.meta.formatVersion, await game.layerDigests(save.worldMap)]),
    );
  });
  const { layers } = vectors()['default-42'];
  const cut = loaded.map(([version, digests]) => [version, digests.map((it) => it.slice(0, 16))]);
  assert.deepEqual(cut, [
    [2, layers],
    [1, layers],
  ]);
});

testInBoth('a damaged record rejects with its code, and exports as it is', async (page) => {
  const seen = await page.evaluate(async (meta) => {
    const record = game.gameRecord(await sov.generate(42, game.SMALL), meta);
    await game.inDatabase((saves) => saves.put({ ...record, blob: record.blob.slice(0, 90000) }));
    const file = await sov.exportSave(meta.id);
    return [
      await game.codeOf(sov.loadGame(meta.id)),
      file.size,
      await game.codeOf(sov.importSave(file)),
    ];
  }, FIXED);
  assert.deepEqual(seen, ['truncated', 90000, 'truncated']);
});

test('a full quota rejects and loses nothing', async (t) => {
  const page = await openPage(t);
  await limitStorage(page, 2_000_000);
  const seen = await page.evaluate(async () => {
    const small = await sov.generate(1, game.SMALL);
    const kept = await sov.saveGame(small.worldMap, 1, []);
    const large = await sov.generate(2, { map: { width: 1000, height: 1000 } });
    const code = await game.codeOf(sov.saveGame(large.worldMap, 2, []));
    return { code, kept, listed: await sov.listSaves(), meta: (await sov.loadGame(kept.id)).meta };
  });
  assert.deepEqual([seen.code, seen.listed, seen.meta], ['quota', [seen.kept], seen.kept]);
});

test("an import takes the store's version and replaces nothing", async (t) => {
  const [page, world] = [await openPage(t), await generate(42, SMALL, FIXED)];
  const delta = await encode(world, { base: 'seed' });
  const [first, second] = await page.evaluate(
    async (bytes) => [
      await sov.importSave(new Blob([Uint8Array.from(bytes)])),
      await sov.importSave(Uint8Array.from(bytes)),
    ],
    [...delta],
  );
  assert.deepEqual(first, { ...FIXED, seed: 42, formatVersion: 1 });
  assert.notEqual(second.id, first.id);
  await page.evaluate((id) => sov.downloadSave(id), second.id);
  const file = await downloaded(page);
  const { nations, generator } = world;
  assert.equal(file.name, `${second.id}.sov`);
  assert.ok(file.bytes.equals(gameFile(world, second, { nations, generator })));
});

test('state and items live in localStorage, and fetch only their own module', async (t) => {
  const page = await openPage(t);
  const fetched = new Set();
  page.on('request', (request) => fetched.add(request.url().split('/').pop()));
  await page.evaluate(async () => {
    const { loadState, loadItems } = sov;
    (await loadState()).increment('i', 'gold', 5);
    (await loadItems()).add({ id: 'a', type: 'rock', x: 1, y: 2 });
  });
  await page.reload();
  // The notes for other tabs go once a visit has found that there are none.
  await page.evaluate(async () => void [await sov.loadState(), await sov.loadItems()]);
  await until(() => page.evaluate(() => localStorage.length === 2));
  assert.deepEqual(await page.evaluate(() => ({ ...localStorage })), {
    savedata: '{"flags":{"i":{"gold":5}},"tags":{}}',
    moved: 'moved:_s|a,,rock,,1,2',
  });
  assert.deepEqual(
    [...fetched].filter((name) => name.endsWith('.wasm')),
    ['rules_bg.wasm'],
  );
});

testInBoth('the database may have a later version, or another name', async (page) => {
  const seen = await page.evaluate(async () => {
    const world = await sov.generate(42, game.SMALL);
    const save = (store) => store.saveGame(world.worldMap, 42, []);
    const { id } = await save(sov);
    await game.upgradeDatabase();
    await save(sov);
    await sov.startAutosave(() => world).saveNow();

    const other = sov.browserStore({ database: 'other' });
    await save(other);
    await sov.startAutosave(() => world, { database: 'other' }).saveNow();
    const counts = [(await sov.listSaves()).length, (await other.listSaves()).length];

    await new Promise((resolve) => indexedDB.open('bare').addEventListener('success', resolve));
    const code = await game.codeOf(save(sov.browserStore({ database: 'bare' })));
    return [(await sov.loadGame(id)).seed, counts, code];
  });
  assert.deepEqual(seen, [42, [3, 2], 'storage']);
});

testInBoth('the first save asks for persistent storage, and does not wait', async (page) => {
  const seen = await page.evaluate(async () => {
    const [{ promise, resolve }, real] = [Promise.withResolvers(), navigator.storage.persist];
    let asked = 0;
    navigator.storage.persist = () => (asked++, promise.then(() => real.call(navigator.storage)));
    const { worldMap } = await sov.generate(42, game.SMALL);
    const before = [await sov.isPersistent(), asked];
    for (const seed of [1, 2]) await sov.saveGame(worldMap, seed, []);
    resolve();
    return [before, asked, (await sov.isPersistent()) === (await navigator.storage.persisted())];
  });
  assert.deepEqual(seen, [[false, 0], 1, true]);
});

testInBoth('a hole that a world was loaded with stays known in every later save', async (page) => {
  const seen = await page.evaluate(async (meta) => {
    const holed = game.gameFile(await sov.generate(42, game.SMALL), meta).fill(0, 32768, 49152);
    const world = await sov.decode(holed);
    const [v2, { worldMap, seed, strategicPoints }] = [
      sov.browserStore({ formatVersion: 2 }),
      world,
    ];
    const copy = structuredClone({ worldMap, unknown: world.unknown });
    const metas = [
      await sov.saveGame(worldMap, seed, strategicPoints),
      await v2.saveGame(worldMap, seed, strategicPoints, 'Own data', { unknown: { turn: 1 } }),
      await v2.saveGame(copy.worldMap, seed, [], 'A copy', { unknown: copy.unknown }),
      await v2.importSave(holed, { lenient: true }),
      await sov.startAutosave(() => world).saveNow(),
    ];
    const again = await v2.loadGame(metas[1].id);
    metas.push(await v2.saveGame(again.worldMap, seed, [], 'Again', { unknown: {} }));

    const files = [await sov.encode(world, { formatVersion: 2 })];
    for (const { id } of metas) files.push(await sov.loadGame(id).then(() => sov.exportSave(id)));
    const verdicts = await Promise.all(files.map(sov.validate));
    const isHoled = ({ valid, findings }) => !valid && findings.some((it) => it.code === 'zeroed');
    const digests = await Promise.all([holed, await sov.encode(world)].map(game.sha256));
    return [verdicts.map(isHoled), digests[0] === digests[1]];
  }, FIXED);
  assert.deepEqual(seen, [Array(7).fill(true), true]);
});
