import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { decode, generate, listSaves } from 'sov-save';
import { loadItems } from 'sov-save/items';
import { folderStore } from 'sov-save/node';
import { codeOf, FLOATS, gameFile, LAYERS, SMALL } from './support/game.js';
import { FIXED, scratch, sov } from './support/machine.js';

const world = await generate(42, SMALL);
const save = (store, { worldMap, seed, strategicPoints }, ...rest) =>
  store.saveGame(worldMap, seed, strategicPoints, ...rest);

test('the four calls keep files that the command accepts', async () => {
  const folder = join(scratch(), 'new', 'saves');
  const store = folderStore(folder);
  assert.deepEqual(await store.listSaves(), []);
  const first = await save(store, world);
  await sleep(2);
  const second = await save(folderStore(folder, { formatVersion: 2 }), world, '../Second');
  assert.match(first.id, new RegExp(`^save-${first.createdAt}-[0-9a-z]{6}$`));
  assert.deepEqual([first.name, first.formatVersion, second.formatVersion], ['Autosave', 1, 2]);
  assert.deepEqual(await store.listSaves(), [second, first]);
  assert.ok(readFileSync(join(folder, `${first.id}.sov`)).equals(gameFile(world, first)));
  assert.deepEqual((await store.loadGame(second.id)).worldMap, world.worldMap);
  sov(folder, 'validate', '.');

  await store.deleteSave(first.id);
  await store.deleteSave(first.id);
  assert.equal(await codeOf(store.loadGame(first.id)), 'not-found');
  assert.deepEqual(readdirSync(folder), [`${second.id}.sov`]);
});

test('a file is found by the id in its header, and an id is never a path', async () => {
  const outer = scratch();
  const [folder, long] = [join(outer, 'saves'), { filler: 'x'.repeat(400_000) }];
  const store = folderStore(folder);
  await store.deleteSave((await save(store, world)).id);
  writeFileSync(join(outer, 'outside.sov'), gameFile(world, { ...FIXED, id: '../outside' }));
  writeFileSync(join(folder, 'A.SOV.gz'), gzipSync(gameFile(world, FIXED, long)));
  writeFileSync(join(folder, 'notes.txt'), 'not a save');
  assert.deepEqual(await store.listSaves(), [{ ...FIXED, seed: 42, formatVersion: 1 }]);
  assert.deepEqual((await store.loadGame(FIXED.id)).unknown, long);
  assert.equal(await codeOf(store.loadGame('../outside')), 'not-found');
  await store.deleteSave('../outside');
  assert.deepEqual(readdirSync(outer).toSorted(), ['outside.sov', 'saves']);
});

test('damaged files are listed, reject with their codes, and can be deleted', async () => {
  const folder = scratch();
  const [store, file] = [folderStore(folder), gameFile(world, FIXED)];
  writeFileSync(join(folder, 'blank.sov'), new Uint8Array(9000));
  writeFileSync(join(folder, 'holed.sov'), file.slice().fill(0, 32768, 49152));
  const listed = (await store.listSaves()).map(({ id, unreadable }) => [id, unreadable]);
  assert.deepEqual(listed, [
    [FIXED.id, undefined],
    ['blank', true],
  ]);
  for (const [id] of listed) assert.equal(await codeOf(store.loadGame(id)), 'zeroed');
  assert.equal((await store.loadGame(FIXED.id, { lenient: true })).seed, 42);
  await store.deleteSave('blank');
  assert.deepEqual(readdirSync(folder), ['holed.sov']);
});

test('the command repairs a holed world that was saved again as version 2', async () => {
  const folder = scratch();
  const holed = await decode(
    gameFile(world, FIXED, { generator: world.generator }).fill(0, 32768, 49152),
  );
  const { id } = await save(folderStore(folder, { formatVersion: 2 }), holed);
  assert.throws(() => sov(folder, 'validate', `${id}.sov`), { status: 1 });
  sov(folder, 'repair', `${id}.sov`, '-o', 'mended.sov');
  const mended = await decode(readFileSync(join(folder, 'mended.sov')));
  assert.deepEqual([mended.worldMap, mended.unknown], [world.worldMap, {}]);
});

test('a huge file that is no save is listed as unreadable', async () => {
  const folder = scratch();
  const store = folderStore(folder);
  const meta = await save(store, world);
  writeFileSync(join(folder, 'huge.sov'), '');
  truncateSync(join(folder, 'huge.sov'), 2_200_000_000);
  const listed = (await store.listSaves()).map(({ id, unreadable }) => [id, unreadable]);
  assert.deepEqual(listed, [
    [meta.id, undefined],
    ['huge', true],
  ]);
  assert.equal(await codeOf(store.loadGame('huge')), 'storage');
});

test('a map that was left blank is not taken for a damaged one', async () => {
  const store = folderStore(scratch());
  const blank = structuredClone(world);
  for (const first of FLOATS.toReversed()) {
    for (const layer of LAYERS.slice(LAYERS.indexOf(first))) blank.worldMap[layer].fill(0);
    const { id } = await save(store, blank);
    assert.deepEqual((await store.loadGame(id)).worldMap, blank.worldMap);
  }
});

test('a loaded world keeps its other parts, however the game wraps it', async () => {
  const folder = scratch();
  const store = folderStore(folder);
  const more = { nations: world.nations, generator: world.generator, items: 'moved:', mod: 1 };
  writeFileSync(join(folder, 'rich.sov'), gameFile(world, FIXED, more));
  const loaded = await store.loadGame(FIXED.id);
  loaded.state = { flags: { q: { stage: 1 } } };
  const copied = Object.fromEntries(LAYERS.map((layer) => [layer, loaded.worldMap[layer].slice()]));
  const written = async (...args) => {
    const meta = await save(store, ...args);
    return [readFileSync(join(folder, `${meta.id}.sov`)), meta];
  };
  for (const game of [
    loaded,
    { ...loaded, worldMap: { ...loaded.worldMap }, strategicPoints: [...loaded.strategicPoints] },
    { ...loaded, worldMap: { ...loaded.worldMap, ...copied } },
  ]) {
    const [bytes, meta] = await written(game);
    assert.ok(bytes.equals(gameFile(world, meta, { ...more, state: loaded.state })));
  }

  const [edited, meta] = await written(loaded, 'Edited', { state: undefined, items: 'moved:_s' });
  assert.ok(edited.equals(gameFile(world, meta, { ...more, items: 'moved:_s' })));
  const other = { ...loaded, seed: 7, worldMap: { ...loaded.worldMap, ...copied } };
  const [unrelated, otherMeta] = await written(other);
  assert.ok(unrelated.equals(gameFile(other, otherMeta)));
});

test('a write that fails leaves no file', { skip: process.platform === 'win32' }, () => {
  const folder = scratch();
  const script = `import { generate } from 'sov-save'; import { folderStore } from 'sov-save/node';
    const { worldMap } = await generate(1, ${JSON.stringify(SMALL)});
    await folderStore(process.argv[1]).saveGame(worldMap, 1, []).catch((e) => console.log(e.code));`;
  const limited = ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, '--input-type=module'];
  assert.equal(execFileSync('sh', [...limited, '-e', script, folder]).toString(), 'storage\n');
  assert.deepEqual(readdirSync(folder), []);
});

test("the browser's calls point Node.js to the folder store", async () => {
  await assert.rejects(listSaves(), { code: 'unavailable', message: /sov-save\/node/ });
});

async function settledMemory() {
  for (let pass = 0; pass < 3; pass++) await sleep(10).then(() => globalThis.gc());
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

test('fifty saves and loads in a row do not grow memory', async () => {
  const folder = scratch();
  const stores = [1, 2].map((formatVersion) => folderStore(folder, { formatVersion }));
  // Holding the instance, as a busy game would, keeps a leak in its memory from being collected.
  const { filesThread } = await import('../dist/saves/codec.js');
  const { saves } = filesThread.engines;
  const held = await saves.use((module) => module);
  let game = await generate(42, { map: { width: 400, height: 400 } });
  const cycle = async (count) => {
    for (let round = 0; round < count; round++) {
      const store = stores[round % 2];
      const { id } = await save(store, game);
      game = await store.loadGame(id);
      await store.deleteSave(id);
    }
    return settledMemory();
  };
  const before = await cycle(6);
  const growth = (await cycle(50)) - before;
  assert.ok(growth < 400 * 400 * 17, `grew by ${growth} bytes`);
  assert.equal(await saves.use((module) => module), held);
});

test('a part that would be lost is refused, unless the file came with it', async () => {
  const folder = scratch();
  const store = folderStore(folder);
  const items = await loadItems({ storage: null });
  for (const extras of [{ items }, { state: '{}' }, { nations: new Map() }, { player: {} }]) {
    assert.equal(await codeOf(save(store, world, 'Lossy', extras)), 'misuse');
  }
  assert.deepEqual(await store.listSaves(), []);

  writeFileSync(join(folder, 'odd.sov'), gameFile(world, FIXED, { items: [1] }));
  const odd = await store.loadGame(FIXED.id);
  const { id } = await save(store, odd, 'Again', odd);
  assert.deepEqual((await store.loadGame(id)).items, [1]);
});
