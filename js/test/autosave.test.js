import assert from 'node:assert/strict';
import { test } from 'node:test';
import { limitStorage, useBrowser } from './support/browser.js';

const openPage = useBrowser();

/** Gives a page a `world`, and `start`, whose autosaves note their sizes in `written`. */
async function prepared(page) {
  await page.evaluate(async () => {
    globalThis.world = await sov.generate(42, { ...game.SMALL, map: { width: 400, height: 300 } });
    globalThis.written = [];
    const onSave = (_, bytes) => written.push(bytes);
    globalThis.start = (options) =>
      sov.startAutosave(() => world, { interval: Infinity, onSave, ...options });
  });
  return page;
}

test('ticks are small deltas that rotate, and a later visit reuses their base', async (t) => {
  const page = await prepared(await openPage(t));
  const seen = await page.evaluate(async () => {
    const byHand = await sov.saveGame(world.worldMap, 42, []);
    const [autosave, metas] = [start({ keep: 2 }), []];
    for (let turn = 0; turn < 4; turn++) {
      world.worldMap.ownership.fill(turn, 0, 500);
      world.state = { flags: { game: { turn } } };
      metas.unshift(await autosave.saveNow());
    }
    const { worldMap, state, nations } = await sov.loadGame(metas[1].id);
    const loaded = [worldMap.ownership[499], state.flags.game.turn, nations.length];
    const expected = {
      listed: [...metas.slice(0, 2), byHand],
      loaded: [2, 2, world.nations.length],
    };
    return { written, expected, found: { listed: await sov.listSaves(), loaded } };
  });
  assert.deepEqual(seen.found, seen.expected);
  assert.ok(seen.written[0] > 50_000 && seen.written.slice(1).every((bytes) => bytes < 16_000));

  await page.reload();
  const later = await (
    await prepared(page)
  ).evaluate(async () => {
    await start({ keep: 2 }).saveNow();
    return [written[0] < 16_000, await game.inDatabase((saves) => saves.count())];
  });
  assert.deepEqual(later, [true, 4]);
});

test('a base goes with its last delta and no sooner, and is written again', async (t) => {
  const seen = await (
    await prepared(await openPage(t))
  ).evaluate(async () => {
    const autosave = start();
    const [first, second] = [await autosave.saveNow(), await autosave.saveNow()];
    const { base } = await game.inDatabase((saves) => saves.get(first.id));
    const codes = [await game.codeOf(sov.deleteSave(base))];
    await sov.deleteSave(first.id);
    codes.push(await game.codeOf(sov.loadGame(second.id)));
    await sov.deleteSave(second.id);
    const left = await game.inDatabase((saves) => saves.count());
    codes.push(await game.codeOf(sov.loadGame((await autosave.saveNow()).id)));
    return [codes, left];
  });
  assert.deepEqual(seen, [['in-use', 'no error', 'no error'], 0]);
});

test("a large change gets a new base, and another seed's autosaves stay", async (t) => {
  const seen = await (
    await prepared(await openPage(t))
  ).evaluate(async () => {
    const autosave = start({ keep: 1 });
    await autosave.saveNow();
    world.worldMap.humidity.reverse();
    const reversed = await autosave.saveNow();
    await autosave.saveNow();
    const counts = [await game.inDatabase((saves) => saves.count())];
    globalThis.world = await sov.generate(7, game.SMALL);
    await autosave.saveNow();
    counts.push(await game.inDatabase((saves) => saves.count()));
    const seeds = (await sov.listSaves()).map(({ seed }) => seed);
    return [counts, seeds, written[2] < 16_000, await game.codeOf(sov.loadGame(reversed.id))];
  });
  assert.deepEqual(seen, [[2, 4], [7, 42], true, 'not-found']);
});

test('an exported autosave needs no base', async (t) => {
  const digests = await (
    await prepared(await openPage(t))
  ).evaluate(async () => {
    const autosave = start();
    await autosave.saveNow();
    world.worldMap.ownership.fill(1, 0, 500);
    const { id } = await autosave.saveNow();
    const files = [await sov.exportSave(id), await sov.exportSave(id, { formatVersion: 2 })];
    const saves = [world, ...(await Promise.all(files.map(sov.decode)))];
    return Promise.all(saves.map(({ worldMap }) => game.layerDigests(worldMap)));
  });
  assert.deepEqual(digests.slice(1), [digests[0], digests[0]]);
});

test('a tick past the quota keeps the autosave that it would have replaced', async (t) => {
  const page = await prepared(await openPage(t));
  await limitStorage(page, 4_000_000);
  const seen = await page.evaluate(async () => {
    const autosave = start({ keep: 1 });
    const kept = await autosave.saveNow();
    const noise = () => crypto.getRandomValues(new Uint8Array(60_000)).toBase64();
    world.unknown = { noise: Array.from({ length: 50 }, noise) };
    const code = await game.codeOf(autosave.saveNow());
    const found = [code, await sov.listSaves(), (await sov.loadGame(kept.id)).meta];
    world.unknown = {};
    return { found, kept, next: await game.codeOf(autosave.saveNow()) };
  });
  assert.deepEqual([seen.found, seen.next], [['quota', [seen.kept], seen.kept], 'no error']);
});

test('the timer ticks past errors and empty turns, until it is stopped', async (t) => {
  const seen = await (
    await prepared(await openPage(t))
  ).evaluate(async () => {
    const [errors, { promise, resolve }] = [[], Promise.withResolvers()];
    let [calls, current] = [0, undefined];
    const onError = ({ code }) => {
      errors.push(code);
      current = world;
    };
    const next = () => (++calls === 2 ? (current = { seed: 1 }) : current);
    const autosave = sov.startAutosave(next, { interval: 1, onSave: resolve, onError });
    await promise;
    await autosave.stop();
    const atStop = calls;
    await new Promise((done) => setTimeout(done, 50));
    return [errors, calls - atStop, await game.codeOf(autosave.saveNow())];
  });
  assert.deepEqual(seen, [['misuse'], 0, 'misuse']);
});
