// The work that a page hands to a worker.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { encode, generate } from 'sov-save';
import { repository } from '../scripts/tools.js';
import { openPage, testInBoth, until } from './support/browser.js';
import { SMALL } from './support/game.js';

/** Makes every slow call, and says what of it ran on the page's own thread. */
async function useEverything() {
  const onPage = new Set();
  for (const [owner, call] of [
    [WebAssembly, 'instantiate'],
    [indexedDB, 'open'],
  ]) {
    const real = owner[call].bind(owner);
    owner[call] = (...args) => (onPage.add(call), real(...args));
  }
  const world = await sov.generate(42, game.SMALL);
  const digests = await game.layerDigests(world.worldMap);
  const bytes = await sov.encode(world, { base: 'seed' });
  const autosave = sov.startAutosave(() => world);
  const metas = [
    await sov.importSave(bytes),
    await sov.saveGame(world.worldMap, 42, []),
    await autosave.saveNow(),
  ];
  await autosave.stop();
  const saves = [
    world,
    await sov.decode(bytes),
    await sov.decode(await sov.exportSave(metas[2].id)),
  ];
  for (const { id } of await sov.listSaves()) saves.push(await sov.loadGame(id));
  const same = async ({ worldMap }) => `${await game.layerDigests(worldMap)}` === `${digests}`;
  const checks = [(await sov.validate(bytes)).valid, (await sov.render(world)).width === 160];
  checks.push(...(await Promise.all(saves.map(same))));
  return { onPage: [...onPage].toSorted(), passed: checks.filter(Boolean).length };
}

testInBoth("no module and no database runs on the page's thread", async (page) => {
  assert.deepEqual(await page.evaluate(useEverything), { onPage: [], passed: 8 });
});

test('a page works in line if it has no worker, cannot start one, or wants none', async (t) => {
  for (const prepare of [
    () => delete globalThis.Worker,
    () => (globalThis.Worker = Worker.bind(undefined, '/no-such-script.js', {})),
    () => {
      // This script never answers, and the wait for it is cut short.
      globalThis.Worker = Worker.bind(undefined, URL.createObjectURL(new Blob([])), {});
      const wait = setTimeout;
      globalThis.setTimeout = (call, ms) => wait(call, ms === 20_000 ? 1 : ms);
    },
    () => sov.configure({ worker: false }),
  ]) {
    const page = await openPage(t);
    await page.evaluate(prepare);
    const expected = { onPage: ['instantiate', 'open'], passed: 8 };
    assert.deepEqual(await page.evaluate(useEverything), expected);
  }
});

testInBoth('a save holds the world as it was at the call', async (page) => {
  const seen = await page.evaluate(async () => {
    const world = await sov.generate(42, game.SMALL);
    const autosave = sov.startAutosave(() => world);
    const { worldMap, seed, strategicPoints } = world;
    const calls = [
      async () => sov.loadGame((await sov.saveGame(worldMap, seed, strategicPoints)).id),
      async () => sov.loadGame((await autosave.saveNow()).id),
      async () => sov.loadGame((await autosave.saveNow()).id),
      async () => sov.decode(await sov.encode(world)),
    ];
    const saves = [...calls, () => world].map((call, turn) => {
      worldMap.ownership[0] = turn;
      world.unknown.turn = turn;
      return call();
    });
    return (await Promise.all(saves)).map((it) => [it.worldMap.ownership[0], it.unknown.turn]);
  });
  assert.deepEqual(
    seen,
    [0, 1, 2, 3, 4].map((turn) => [turn, turn]),
  );
});

testInBoth('generate reports its stages, and an abort stops only its own call', async (page) => {
  const seen = await page.evaluate(async () => {
    const [running, waiting, stages] = [new AbortController(), new AbortController(), []];
    const large = { map: { width: 4000, height: 4000 } };
    const calls = [
      sov.generate(1, large, { signal: running.signal, onProgress: () => running.abort() }),
      sov.generate(2, large, { signal: waiting.signal }),
      sov.generate(3, game.SMALL, { onProgress: (progress) => stages.push(progress) }),
    ];
    waiting.abort('no longer wanted');
    const ends = await Promise.allSettled(calls);
    return [ends[0].reason.name, ends[1].reason, ends[2].value.seed, stages[0], stages.length];
  });
  const first = { stage: 'elevation', index: 0, count: seen[4] };
  assert.deepEqual(seen.slice(0, 4), ['AbortError', 'no longer wanted', 3, first]);
});

testInBoth('bad input comes back from the worker as a SovError, and it works on', async (page) => {
  const seen = await page.evaluate(async () => {
    const world = await sov.generate(42, game.SMALL);
    const bytes = await sov.encode(world);
    const save = (change) => sov.saveGame({ ...world.worldMap, ...change }, 42, []);
    const detached = new Uint8Array(9);
    structuredClone(detached, { transfer: [detached.buffer] });
    const calls = [
      sov.decode(bytes.subarray(0, -9)),
      save({ elevation: () => {} }),
      save({ riverMask: [] }),
      save({ ownership: detached }),
      save({ seaLevel: 2 }),
      sov.render(world, 'nowhere'),
      sov.loadGame(7),
    ];
    const errors = (await Promise.allSettled(calls)).map(({ reason }) => reason);
    const codes = errors.map((error) => error instanceof sov.SovError && error.code);
    return [codes, errors[0].finding.code, await sov.listSaves(), (await sov.decode(bytes)).seed];
  });
  assert.deepEqual(seen, [['truncated', ...Array(6).fill('misuse')], 'truncated', [], 42]);
});

test('a worker that failed to start, or failed in a job, is replaced', async (t) => {
  const page = await openPage(t);
  const seen = await page.evaluate(async () => {
    const failing = "postMessage({ kind: 'ready' }); onmessage = () => { throw 1; };";
    const scripts = [URL.createObjectURL(new Blob([failing])), '/no-such-script.js'];
    globalThis.Worker = class extends Worker {
      constructor(url) {
        super(scripts.shift() ?? url);
        this.addEventListener('message', ({ data }) => (globalThis.lastMessage = data.kind));
      }
    };
    // Cuts short the idle time after which a worker is started anew.
    const wait = setTimeout;
    globalThis.setTimeout = (call, ms) => wait(call, ms === 5000 ? 1 : ms);
    return [await game.codeOf(sov.listSaves()), await sov.listSaves(), globalThis.lastMessage];
  });
  assert.deepEqual(seen, ['unavailable', [], 'ready']);
  await until(() =>
    page.evaluate(() => sov.listSaves().then(() => globalThis.lastMessage === 'done')),
  );
});

test("a worker takes none of the game's own arrays away", async (t) => {
  const seen = await (
    await openPage(t)
  ).evaluate(async () => {
    const world = await sov.generate(42, game.SMALL);
    const [thumbnail, data] = [new Uint8Array(5), new Float32Array(4)];
    await sov.encode({ ...world, meta: { ...world.meta, thumbnail } });
    const code = await game.codeOf(sov.saveGame({ ...world.worldMap, elevation: { data } }, 1, []));
    return [code, thumbnail.length, data.length];
  });
  assert.deepEqual(seen, ['misuse', 5, 4]);
});

test('validate fetches the generators only for a file that shows a sign of damage', async (t) => {
  const page = await openPage(t);
  const bytes = await encode(await generate(42, SMALL));
  const validated = (file) =>
    page.evaluate(async (numbers) => {
      const { findings } = await sov.validate(new Uint8Array(numbers));
      const names = performance.getEntriesByType('resource').map(({ name }) => name);
      return [findings.map(({ code }) => code), names.some((it) => /(checks|worlds)_bg/.test(it))];
    }, Array.from(file));
  assert.deepEqual(await validated(bytes), [[], false]);
  assert.deepEqual(
    await validated(readFileSync(join(repository, 'fixtures/saves/broken/overwritten.sov'))),
    [['overwritten'], true],
  );
});
