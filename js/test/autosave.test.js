import assert from 'node:assert/strict';
import { test } from 'node:test';
import { limitStorage, openPage, openTab, testInBoth, until } from './support/browser.js';

/** Gives a page a `world`, `start`, whose autosaves note their sizes in `written`, and `play`. */
async function prepared(page) {
  await page.evaluate(async () => {
    globalThis.world = await sov.generate(42, { ...game.SMALL, map: { width: 400, height: 300 } });
    globalThis.written = [];
    const onSave = (_, bytes) => written.push(bytes);
    globalThis.start = (options) =>
      sov.startAutosave(() => world, { interval: Infinity, whenHidden: false, onSave, ...options });
    globalThis.hide = () => {
      Object.defineProperty(document, 'visibilityState', { value: 'hidden', configurable: true });
      dispatchEvent(new Event('visibilitychange'));
      delete document.visibilityState;
    };
    globalThis.play = (autosave, turn) => {
      world.worldMap.ownership[0] = turn;
      return autosave.saveNow();
    };
  });
  return page;
}

testInBoth(
  'ticks are small deltas that rotate, and a later visit reuses their base',
  async (page) => {
    await prepared(page);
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
  },
);

testInBoth('a base goes with its last delta and no sooner, and is written again', async (page) => {
  const seen = await (
    await prepared(page)
  ).evaluate(async () => {
    const autosave = start();
    const [first, second] = [await autosave.saveNow(), await play(autosave, 1)];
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

testInBoth("a large change gets a new base, and another seed's autosaves stay", async (page) => {
  const seen = await (
    await prepared(page)
  ).evaluate(async () => {
    const autosave = start({ keep: 1 });
    await autosave.saveNow();
    world.worldMap.humidity.reverse();
    const reversed = await autosave.saveNow();
    await play(autosave, 1);
    const counts = [await game.inDatabase((saves) => saves.count())];
    globalThis.world = await sov.generate(7, game.SMALL);
    await autosave.saveNow();
    counts.push(await game.inDatabase((saves) => saves.count()));
    const seeds = (await sov.listSaves()).map(({ seed }) => seed);
    return [counts, seeds, written[2] < 16_000, await game.codeOf(sov.loadGame(reversed.id))];
  });
  assert.deepEqual(seen, [[2, 4], [7, 42], true, 'not-found']);
});

testInBoth('an exported autosave needs no base', async (page) => {
  const digests = await (
    await prepared(page)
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

testInBoth('the timer ticks past errors and empty turns, until it is stopped', async (page) => {
  const seen = await (
    await prepared(page)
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

/** The turn that `play` left in each autosave, newest first. */
async function turns() {
  const saves = await Promise.all((await sov.listSaves()).map(({ id }) => sov.loadGame(id)));
  return saves.map(({ worldMap }) => worldMap.ownership[0]);
}

testInBoth('a tick with no change writes nothing, in a later visit too', async (page) => {
  const seen = await (
    await prepared(page)
  ).evaluate(async () => {
    const [autosave, ids] = [start(), []];
    for (const turn of [1, 2, 1, 1, 1, 1]) ids.push((await play(autosave, turn)).id);
    return [written.length, new Set(ids).size];
  });
  assert.deepEqual(seen, [3, 3]);

  await page.reload();
  const later = await (
    await prepared(page)
  ).evaluate(async () => {
    const [newest] = await sov.listSaves();
    globalThis.world = await sov.loadGame(newest.id);
    const autosave = start();
    const isSame = (await autosave.saveNow()).id === newest.id;
    world.unknown.note = 'only the header has changed';
    await autosave.saveNow();
    return [isSame, written.length];
  });
  assert.deepEqual(
    [later, await page.evaluate(turns)],
    [
      [true, 1],
      [1, 1, 2],
    ],
  );
});

for (const hasLocks of [true, false]) {
  const name = `a tab never rotates out another's autosaves, ${hasLocks ? 'with' : 'without'} locks`;
  testInBoth(name, async (page, t) => {
    const tabs = [await prepared(page), await prepared(await openTab(t, page))];
    for (const tab of tabs) {
      if (!hasLocks) await tab.evaluate(() => void delete Navigator.prototype.locks);
      await tab.evaluate(() => void (globalThis.autosave = start({ keep: 2, whenHidden: true })));
    }
    const playIn = async (tab, ...all) => {
      for (const turn of all) await tabs[tab].evaluate((it) => play(autosave, it), turn);
    };
    // The second tab idles on turn 1 while the first plays on, and then plays a game of its own.
    await playIn(0, 1);
    await playIn(1, 1);
    await playIn(0, 2, 3, 4);
    await tabs[1].evaluate(async () => {
      for (let tick = 0; tick < 3; tick++) globalThis.hide();
      // Ticks run in turn, so this one, which the worker refuses, ends after those.
      const idle = world;
      globalThis.world = { ...idle, worldMap: { ...idle.worldMap, riverMask: [] } };
      await game.codeOf(autosave.saveNow());
      globalThis.world = idle;
    });
    assert.deepEqual(await tabs[1].evaluate(turns), [4, 3]);
    await tabs[0].close();
    await playIn(1, 11, 12, 13);
    assert.deepEqual(await tabs[1].evaluate(turns), [13, 12, 4, 3]);
  });
}

testInBoth("hiding the page saves, with what the game's own handler changed", async (page, t) => {
  await (
    await prepared(page)
  ).evaluate(() => {
    sov.startAutosave(() => world);
    document.addEventListener('visibilitychange', () => (world.worldMap.ownership[0] = 7));
  });
  const other = await openTab(t, page);
  assert.equal(await until(async () => (await other.evaluate(turns))[0]), 7);
});

testInBoth('closing the page in the middle of a tick harms no autosave', async (page, t) => {
  const closing = await prepared(await openTab(t, page));
  await closing.evaluate(async () => {
    const autosave = start({ keep: 1, whenHidden: true });
    await play(autosave, 1);
    void play(autosave, 2);
  });
  await closing.close();
  const newest = () => page.evaluate(turns).catch(() => undefined);
  assert.match(`${await until(newest)}`, /^[12]$/);
});

testInBoth('an autosave whose base is gone is listed as unreadable', async (page) => {
  const seen = await (
    await prepared(page)
  ).evaluate(async () => {
    const meta = await start().saveNow();
    const { base } = await game.inDatabase((saves) => saves.get(meta.id));
    await game.inDatabase((saves) => saves.delete(base));
    const found = [await sov.listSaves(), await game.codeOf(sov.loadGame(meta.id))];
    await sov.deleteSave(meta.id);
    return { meta, found: [...found, await sov.listSaves()] };
  });
  assert.deepEqual(seen.found, [[{ ...seen.meta, unreadable: true }], 'wrong-base', []]);
});

testInBoth('saveNow stores an unchanged game whose autosave has been deleted', async (page) => {
  await (
    await prepared(page)
  ).evaluate(async () => {
    const earlier = start();
    await play(earlier, 1);
    await play(earlier, 2);
    await earlier.stop();
    const autosave = start();
    await sov.deleteSave((await autosave.saveNow()).id);
    await autosave.saveNow();
  });
  assert.deepEqual(await page.evaluate(turns), [2, 1]);
});
