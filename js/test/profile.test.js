// `sov extract` and `sov list` on whole profiles that Chromium wrote.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { decode } from 'sov-save';
import { layerDigests } from './support/game.js';
import { scratch, sov as command } from './support/machine.js';
import * as profiles from './support/profile.js';

const { compact, contentsOf, copyOf, extract, filesIn, find, put, run, writeProfile } = profiles;
const frozen = JSON.parse(readFileSync(new URL('frozen/0.1.0.json', import.meta.url), 'utf8'));

function generated(size, version = 1) {
  const folder = scratch();
  command(folder, 'generate', '--size', size, '--format-version', `${version}`, '-o', 'a.sov');
  return join(folder, 'a.sov');
}

/** A digest of the layers of each save that the package lists, by its file's name. */
async function loadedSaves() {
  const saves = {};
  for (const { id } of await sov.listSaves()) {
    const { worldMap, unknown } = await sov.loadGame(id);
    saves[`${id}.sov`] = [await game.layerDigests(worldMap), unknown];
  }
  return saves;
}

async function decodedSaves(files) {
  const saves = {};
  for (const name of Object.keys(files).filter((it) => it.endsWith('.sov'))) {
    const { worldMap, unknown } = await decode(files[name]);
    saves[name] = [await layerDigests(worldMap), unknown];
  }
  return saves;
}

test('saves of every size and version come back byte for byte, also while the browser runs', async () => {
  const paths = ['16x16', '64x64', '300x200', '2000x2000'].flatMap((size) =>
    [1, 2].map((version) => generated(size, version)),
  );
  const expected = {};
  const profile = await writeProfile(async (visit, folder) => {
    const page = await visit();
    for (const path of paths) {
      expected[`${await put(page, path)}.sov`] = readFileSync(path);
      if (path === paths[2]) await compact(page);
    }
    const running = extract(folder);
    assert.deepEqual([running.status, running.files], [0, expected]);
  });
  const [indexedDb, before] = [join(profile, 'Default/IndexedDB'), contentsOf(profile)];
  const store = dirname(find(indexedDb, /\.ldb$/));
  for (const path of [join(profile, 'Default'), indexedDb, store]) {
    const { status, files } = extract(path);
    assert.deepEqual([status, files], [0, expected]);
  }
  const listed = JSON.parse(run('list', profile, '--json').stdout).saves;
  assert.deepEqual(listed.map(({ path }) => path).toSorted(), Object.keys(expected).toSorted());

  for (const [number, path] of paths.slice(4).entries()) {
    const [blob, copy] = [find(indexedDb, RegExp(`00.${number + 2}$`)), join(scratch(), 'a.sov')];
    assert.equal(run('repair', blob, '-o', copy).status, 0);
    assert.ok(readFileSync(copy).equals(readFileSync(path)));
    assert.match(run('state', 'set', blob, 'i.gold=1', '--in-place').said, /a browser's blob file/);
  }
  assert.deepEqual(contentsOf(profile), before);
});

test('autosaves stand alone, whichever version of the package wrote them', async () => {
  let expected;
  const profile = await writeProfile(async (visit) => {
    const page = await visit();
    const id = await put(page, generated('300x200'));
    const play = async (stored, id) => {
      Object.assign(localStorage, stored.localStorage);
      for (const record of stored.records) {
        const blob = Uint8Array.from(atob(record.blob), (it) => it.charCodeAt(0)).buffer;
        await game.inDatabase((saves) => saves.put({ ...record, blob }));
      }
      const world = await sov.loadGame(id);
      const autosave = sov.startAutosave(() => world, { keep: 2, interval: Infinity });
      for (let turn = 0; turn < 4; turn++) {
        [world.unknown, world.worldMap.ownership[turn]] = [{ turn }, 3];
        await autosave.saveNow();
      }
      await autosave.stop();
    };
    await page.evaluate(play, frozen, id);
    expected = await page.evaluate(loadedSaves);
  });
  const { status, files } = extract(profile);
  assert.deepEqual([status, await decodedSaves(files)], [0, expected]);
  assert.equal(`${files['moved.txt']}`, frozen.localStorage.moved);
  assert.equal(`${files['savedata.json']}`, frozen.localStorage.savedata);

  const all = await decodedSaves(extract(profile, '--deleted').files);
  const deleted = Object.keys(all).filter((name) => name.endsWith('.deleted.sov'));
  assert.deepEqual(
    deleted.map((name) => all[name][1].turn),
    [0, 1],
  );
});

test('state and items keep every letter, and changes that only a note has', async () => {
  const texts = [
    { moved: 'moved:_s|a,,café,,1,2', savedata: '{"tags":{"q":{"giver":"Zoë"}}}' },
    { moved: 'moved:_me|b,,龍🐉', savedata: '{"tags":{"q":{"giver":"Île 王"}}}' },
  ];
  const pages = [];
  const profile = await writeProfile(async (visit) => {
    for (const stored of [...texts, {}]) {
      pages.push(await visit());
      await pages.at(-1).evaluate((it) => void Object.assign(localStorage, it), stored);
    }
    // Each of two tabs writes onto empty storage, as if it had not yet heard of the other.
    const written = await pages[2].evaluate(async () => {
      const all = {};
      for (const name of ['a', 'b']) {
        const [state, items] = [await sov.loadState(), await sov.loadItems()];
        state.setFlag('i', name, 1);
        items.add({ id: name, list: '_me', type: 'rock' });
        for (const it of [state, items]) it.save();
        Object.assign(all, localStorage);
        localStorage.clear();
      }
      return all;
    });
    assert.ok(!written.savedata.includes('"a"'));
    pages[2] = await visit();
    await pages[2].evaluate((it) => void Object.assign(localStorage, it), written);
  });
  const [first, second, crossed] = pages.map(({ origin }) => {
    const { files } = extract(profile, '--origin', origin);
    return { moved: `${files['moved.txt']}`, savedata: `${files['savedata.json']}` };
  });
  assert.deepEqual([first, second], texts);
  assert.deepEqual(JSON.parse(crossed.savedata).flags, { i: { a: 1, b: 1 } });
  assert.equal(crossed.moved, 'moved:_me|b,,rock;a,,rock');

  const { files } = extract(profile);
  const folder = pages[0].origin.replaceAll(/[:/]+/g, '_');
  assert.equal(`${files[join(folder, 'moved.txt')]}`, texts[0].moved);
});

/** What tabs store that each take one step, unaware of the others, and what the package reads then. */
async function crossSteps(steps) {
  const stored = {};
  for (const [tab, step] of steps.entries()) {
    // Stamps are in milliseconds.
    await new Promise((resolve) => setTimeout(resolve, 5));
    const [state, whole] = [await sov.loadState(), { flags: { i: { [`whole${tab}`]: 1 } } }];
    if (step === 'edit') state.setFlag('i', `edit${tab}`, 1);
    else if (step === 'replace') state.replace(whole);
    else localStorage.savedata = JSON.stringify(whole);
    if (step !== 'other code') state.save();
    Object.assign(stored, localStorage);
    localStorage.clear();
  }
  Object.assign(localStorage, stored);
  return { stored, flags: (await sov.loadState()).toJSON().flags };
}

test('notes mean the same to `extract` as to the package', async () => {
  const cases = [];
  const profile = await writeProfile(async (visit) => {
    for (const steps of [
      ['replace', 'edit'],
      ['edit', 'replace', 'edit'],
      ['replace', 'replace'],
      ['edit', 'other code'],
    ]) {
      // The package tidies its notes as it reads, so `extract` gets a copy on another origin.
      const { stored, flags } = await (await visit()).evaluate(crossSteps, steps);
      const page = await visit();
      await page.evaluate((it) => void Object.assign(localStorage, it), stored);
      cases.push({ steps, flags, origin: page.origin });
    }
  });
  for (const { steps, flags, origin } of cases) {
    const { files } = extract(profile, '--origin', origin);
    assert.deepEqual(JSON.parse(files['savedata.json']).flags, flags, `${steps}`);
  }
});

test("another site's data is neither written nor printed, and no id leaves the folder", async () => {
  const [small, ids] = [generated('16x16'), ['../../up', '/tmp/root', 'a\\..\\b', '..', 'X', 'x']];
  let [ours, theirs] = [];
  const profile = await writeProfile(async (visit) => {
    [ours, theirs] = [await visit(), await visit()];
    for (const id of ids) await put(ours, small, id);
    await theirs.evaluate(async () => {
      const opening = indexedDB.open('SECRET');
      opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore('saves'));
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      const transaction = opening.result.transaction('saves', 'readwrite');
      const saves = transaction.objectStore('saves');
      for (const length of [100, 30_000, 300_000]) {
        const bytes = Uint8Array.from({ length }, () => Math.random() * 256);
        bytes.set(
          new TextEncoder().encode('\x31\0\0\0{"id":"SECRET","name":"x","formatVersion":1}'),
        );
        for (const id of [`SECRET ${length}`, `SECRET ${length}`, 'SECRET gone']) {
          saves.put({ id, blob: bytes.buffer, meta: { id } }, id);
        }
      }
      saves.delete('SECRET gone');
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
      Object.assign(localStorage, { moved: 'SECRET:yes', savedata: '{"flags":{"SECRET":{}}}' });
    });
  });
  const port = new URL(theirs.origin).port;
  const torn = copyOf(profile);
  const log = find(torn, RegExp(`_${port}.*\\.log$`));
  writeFileSync(log, readFileSync(log).subarray(0, 20_000));
  writeFileSync(join(dirname(log), 'CURRENT'), '');
  for (const path of [profile, torn]) {
    const { status, said, files, folder } = extract(path, '--deleted');
    const text = run('list', path, '--deleted').said;
    assert.doesNotMatch([said, text, ...Object.values(files)].join(), RegExp(`SECRET|[_:]${port}`));
    assert.deepEqual([status, filesIn(join(folder, '../../..')).length], [0, ids.length]);
    for (const name of Object.keys(files)) assert.match(name, /^[\w%][\w%.]*\.sov$/);
  }
  assert.match(`${extract(profile, '--origin', theirs.origin).files['savedata.json']}`, /SECRET/);

  const both = scratch();
  for (const name of ['Default', 'Profile 1']) cpSync(torn, join(both, name), { recursive: true });
  const outer = Object.keys(extract(both).files).map((name) => dirname(dirname(name)));
  assert.deepEqual([...new Set(outer)], ['Default', 'Profile_1']);
});

test("a broken blob of another site stays its own, however like the game's its id and meta are", async () => {
  const profile = await writeProfile(async (visit) => {
    const [ours, theirs] = [await visit(), await visit()];
    await put(ours, generated('16x16'), 'a');
    await theirs.evaluate(async () => {
      const opening = indexedDB.open('SECRET');
      opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore('saves'));
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      const transaction = opening.result.transaction('saves', 'readwrite');
      const id = 'save-1700000000000-SECRET';
      const blob = Uint8Array.from({ length: 300_000 }, () => Math.random() * 256).buffer;
      const meta = { id, name: 'SECRET', seed: 1, createdAt: 2, formatVersion: 1 };
      transaction.objectStore('saves').put({ id, blob, meta }, id);
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
      localStorage.savedata = 'SECRET';
    });
  });
  const headless = (path) => writeFileSync(path, readFileSync(path).fill(0, 0, 4096));
  for (const change of [rmSync, headless]) {
    const copy = copyOf(profile);
    change(find(copy, /blob.1.00.2$/));
    const { status, said, files } = extract(copy, '--deleted');
    assert.deepEqual([status, Object.keys(files)], [0, ['a.sov']]);
    assert.doesNotMatch(said, /SECRET/);
  }
});

test("a game in a frame on another site's page has a folder of its own", async () => {
  const [alone, framed] = [generated('16x16'), generated('300x200')];
  let folder;
  const play = async (visit) => {
    const page = await visit();
    const store = async (frame, path, savedata) => {
      await put(frame, path, 'a');
      await frame.evaluate((it) => void Object.assign(localStorage, it), { savedata });
    };
    await store(page, alone, '{"alone":1}');
    await page.goto(`${page.origin.replace('127.0.0.1', 'portal.test')}/bare.html`);
    await page.evaluate(async (origin) => {
      const frame = Object.assign(document.createElement('iframe'), { src: `${origin}/bare.html` });
      document.body.append(frame);
      await new Promise((resolve) => frame.addEventListener('load', resolve));
    }, page.origin);
    await store(page.frames()[1], framed, '{"framed":1}');
    folder = page.origin.replaceAll(/[:/]+/g, '_');
  };
  const hosts =
    '--host-resolver-rules=MAP portal.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  const { status, files } = extract(await writeProfile(play, 'chromium', [hosts]));
  assert.equal(status, 0);
  assert.deepEqual(files, {
    [join(folder, 'a.sov')]: readFileSync(alone),
    [join(folder, 'savedata.json')]: Buffer.from('{"alone":1}'),
    [join(`${folder}.framed`, 'a.sov')]: readFileSync(framed),
    [join(`${folder}.framed`, 'savedata.json')]: Buffer.from('{"framed":1}'),
  });
});

/** Stores over the saves `a` and `b` and adds `c`, in a transaction that stays open. */
async function startOverwriting() {
  const opening = indexedDB.open('sovereign');
  await new Promise((resolve) => opening.addEventListener('success', resolve));
  globalThis.transaction = opening.result.transaction('saves', 'readwrite');
  const saves = globalThis.transaction.objectStore('saves');
  const all = saves.getAll();
  await new Promise((resolve) => all.addEventListener('success', resolve));
  const [a, b] = all.result;
  new Uint8Array(a.blob)[a.blob.byteLength - 1] ^= 1;
  for (const record of [a, b, { ...a, id: 'c' }]) saves.put(record);
  await new Promise((resolve) => {
    const keepOpen = () => saves.count().addEventListener('success', () => resolve(keepOpen()));
    keepOpen();
  });
}

test('a write that is unfinished or aborted leaves the saves that the game would load', async () => {
  const paths = [generated('16x16'), generated('300x200')];
  const [a, b] = paths.map((path) => readFileSync(path));
  let unfinished;
  const profile = await writeProfile(async (visit, folder) => {
    const page = await visit();
    await put(page, paths[0], 'a');
    await put(page, paths[1], 'b');
    await page.evaluate(startOverwriting);
    unfinished = extract(copyOf(folder));
    await page.evaluate(() => globalThis.transaction.abort());
    await page.evaluate(() => game.inDatabase((saves) => saves.count()));
  });
  assert.deepEqual(Object.keys(unfinished.files), ['a.sov', 'a.stray.sov', 'b.sov', 'c.sov']);
  assert.deepEqual([unfinished.files['a.sov'], unfinished.files['b.sov']], [a, b]);
  assert.deepEqual(unfinished.errors.toSorted(), ['a missing-record', 'c missing-record']);
  const { status, files } = extract(profile);
  assert.deepEqual([status, files], [0, { 'a.sov': a, 'b.sov': b }]);
});

test('deleted and replaced saves come only on request, and are named so', async () => {
  const paths = [1, 2, 3, 4].map(() => generated('16x16'));
  const profile = await writeProfile(async (visit) => {
    const page = await visit();
    for (const [index, path] of paths.entries()) await put(page, path, index < 3 ? 'a' : 'b');
    await page.evaluate(() => game.inDatabase((saves) => saves.delete('b')));
  });
  const [first, second, third, other] = paths.map((path) => readFileSync(path));
  const plain = extract(profile);
  assert.deepEqual([plain.status, plain.files], [0, { 'a.sov': third }]);
  assert.match(plain.said, /passed over 3 deleted or replaced saves \(see --deleted\)/);
  assert.deepEqual(extract(profile, '--deleted').files, {
    'a.sov': third,
    'a.replaced.sov': second,
    'a.replaced.2.sov': first,
    'b.deleted.sov': other,
  });
});

for (const [name, browser, args] of [
  ["Chromium's SQLite backend", 'chromium', ['--enable-features=IdbSqliteBackingStore']],
  ["Firefox's storage", 'firefox', []],
]) {
  test(`${name} is named, with the way out`, async () => {
    const play = async (visit) =>
      (await visit()).evaluate(() => game.inDatabase((it) => it.count()));
    const { status, said, files } = extract(await writeProfile(play, browser, args));
    assert.deepEqual([status, files], [2, {}]);
    assert.match(said, RegExp(`${name} is not read.*console snippet`));
  });
}
