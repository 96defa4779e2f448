// `sov extract` on copies of one profile that Chromium wrote, each damaged in one way.

import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { before, test } from 'node:test';
import { findingsOfCommand, scratch, sov as command } from './support/machine.js';
import { compact, copyOf, extract, find, put, run, writeProfile } from './support/profile.js';

/** The ids of a small save in the table and one in the log, and of those in blobs. */
const ids = {};
const BLOBS = { large: /blob.1.00.2$/, packed: /blob.1.00.3$/, base: /blob.1.00.4$/ };
const [TABLE, LOG] = [/IndexedDB.*\.ldb$/, /IndexedDB.*\.log$/];
let [profile, whole] = [];

before(async () => {
  profile = await writeProfile(async (visit) => {
    const [page, folder] = [await visit(), scratch()];
    const store = (name, ...flags) => {
      command(folder, 'generate', '--seed', '42', ...flags, '-o', name);
      return put(page, join(folder, name));
    };
    ids.tabled = await store('tabled', '--size', '16x16');
    ids.large = await store('large', '--size', '400x300');
    await compact(page);
    ids.packed = await store('packed', '--size', '400x300', '--format-version', '2');
    ids.autosave = await page.evaluate(async (id) => {
      const world = await sov.loadGame(id);
      const autosave = sov.startAutosave(() => world, { keep: 1, interval: Infinity });
      await autosave.saveNow();
      world.worldMap.ownership.fill(2, 0, 50);
      localStorage.moved = 'moved:_me|a,,rock';
      return (await autosave.saveNow()).id;
    }, ids.packed);
    ids.base = `autosave-base-${ids.autosave.slice(-6)}`;
    ids.logged = await store('logged', '--size', '48x48');
  });
  whole = extract(profile).files;
});

/** Extracts from a copy in which one file is what `change` makes of it, or is gone without that. */
function damaged(pattern, change = () => undefined) {
  const copy = copyOf(profile);
  const path = find(copy, pattern);
  const bytes = change(readFileSync(path));
  if (bytes) writeFileSync(path, bytes);
  else rmSync(path);
  const outcome = extract(copy);
  assert.equal(outcome.status, 1, outcome.said);
  return { ...outcome, path, name: basename(path) };
}

const zeroed = (at, length) => (bytes) => bytes.fill(0, at, at + length);
const flipped = (place) => (bytes) => ((bytes[place(bytes)] ^= 4), bytes);

function without(files, ...lost) {
  const isKept = ([name]) => !lost.some((id) => name.startsWith(id));
  return Object.fromEntries(Object.entries(files).filter(isKept));
}

/** Repairs a file, and checks that this gives the save that was stored. */
function assertRepairs(path, id, ...flags) {
  const mended = join(scratch(), 'mended.sov');
  const { said } = run('repair', path, '-o', mended, ...flags);
  assert.ok(readFileSync(mended).equals(whole[`${id}.sov`]), said);
}

test('a missing or corrupt MANIFEST or CURRENT is told, and costs nothing', () => {
  const changes = [undefined, (it) => it.subarray(0, 5), flipped(() => 8), (it) => it.fill(0)];
  for (const pattern of [/IndexedDB.*MANIFEST/, /IndexedDB.*CURRENT/, /Storage.*MANIFEST/]) {
    for (const change of changes) {
      const { errors, files, name } = damaged(pattern, change);
      assert.deepEqual([errors, files], [[`${name} store-damaged`], whole]);
    }
  }
});

test('a torn log gives all before the tear, and the save in it is ready for repair', () => {
  const { errors, files, folder, name } = damaged(LOG, (it) => it.subarray(0, -9000));
  const lost = [`${ids.logged} missing-record`, `${ids.logged} truncated`, `${name} store-damaged`];
  assert.deepEqual([errors, without(files, ids.logged)], [lost, without(whole, ids.logged)]);
  assertRepairs(join(folder, `${ids.logged}.sov`), ids.logged);
});

test('a bad block costs at most the bytes in it', () => {
  for (const change of [flipped(() => 30), flipped(() => 4), zeroed(0, 512)]) {
    const { errors, files, name } = damaged(LOG, change);
    assert.ok(errors.includes(`${name} store-damaged`));
    assert.deepEqual(files, whole);
  }
  const id = Buffer.from(ids.tabled);
  const { errors, files, name } = damaged(
    TABLE,
    flipped((it) => it.indexOf(id.subarray(-6)) + 900),
  );
  assert.ok(errors.includes(`${name} store-damaged`));
  assert.deepEqual(without(files, ids.tabled), without(whole, ids.tabled));
});

test('a table without its end gives every whole block', () => {
  const { errors, files, name } = damaged(TABLE, (it) => it.subarray(0, -20));
  assert.deepEqual([errors, files], [[`${name} store-damaged`], whole]);
});

test('a blob without its record is taken all the same', () => {
  const { errors, files, name } = damaged(TABLE);
  assert.deepEqual(errors, [`${ids.large} missing-record`, `${name} store-damaged`]);
  assert.deepEqual(files, without(whole, ids.tabled));

  const copy = copyOf(profile);
  rmSync(dirname(find(copy, LOG)), { recursive: true });
  const names = [ids.base, ids.large, ids.packed].map((id) => `${id}.sov`);
  assert.deepEqual(Object.keys(without(extract(copy).files, 'moved')), names);
});

test('a record without its blob is named, and a delta without its base is kept', () => {
  const large = damaged(BLOBS.large);
  assert.deepEqual(large.errors, [`${ids.large} missing-blob`]);
  assert.deepEqual(large.files, without(whole, ids.large));

  const base = damaged(BLOBS.base);
  assert.deepEqual(base.errors, [`${ids.autosave} wrong-base`, `${ids.base} missing-blob`]);
  assert.ok(`${ids.autosave}.delta` in base.files && !(`${ids.autosave}.sov` in base.files));
});

test('a blob that is cut short or holed is ready for repair, and so is the blob itself', () => {
  const changes = [
    (it) => it.subarray(0, it.length >> 1),
    (it) => it.fill(0, it.length - 20_000),
    zeroed(8192, 4096),
    zeroed(65_536 - 1000, 5000),
    (it) => it.fill(0, 40_960, 45_056).fill(0, it.length - 9000, it.length - 8000),
  ];
  for (const kind of ['large', 'packed']) {
    for (const change of changes) {
      const { errors, files, folder, path } = damaged(BLOBS[kind], change);
      assert.match(errors.join(), RegExp(`^${ids[kind]} (truncated|zeroed|checksum)$`));
      assert.deepEqual(without(files, ids[kind]), without(whole, ids[kind]));
      for (const file of [join(folder, `${ids[kind]}.sov`), path]) assertRepairs(file, ids[kind]);
    }
  }
});

test('wrong bytes that leave a version 1 blob readable are told as `validate` tells them', () => {
  // The zeros fill no sector, and lie too deep in a block to show in the compression.
  for (const change of [(it) => it.fill('noise', 12_288, 12_800), zeroed(60_001, 512)]) {
    const { errors, folder } = damaged(BLOBS.large, change);
    const path = join(folder, `${ids.large}.sov`);
    const found = findingsOfCommand(path).filter(({ severity }) => severity === 'error');
    assert.deepEqual(
      errors,
      found.map(({ code }) => `${ids.large} ${code}`),
    );
    assertRepairs(path, ids.large);
  }
});

test("a blob that is not its record's does not pass for it", () => {
  const other = damaged(BLOBS.packed, () => readFileSync(find(profile, BLOBS.large)));
  assert.deepEqual(
    other.errors.toSorted(),
    [`${ids.large} missing-record`, `${ids.packed} missing-blob`].toSorted(),
  );
  assert.ok(!(`${ids.packed}.sov` in other.files));

  const longer = damaged(BLOBS.packed, (it) => Buffer.concat([it, Buffer.from('more')]));
  assert.deepEqual([longer.errors, longer.files], [[`${ids.packed} missing-record`], whole]);
});

test("a store with nothing left is told, where the moved list shows that it was the game's", () => {
  const copy = copyOf(profile);
  rmSync(join(find(copy, BLOBS.large), '../../..'), { recursive: true });
  for (const path of [find(copy, TABLE), find(copy, LOG)]) {
    writeFileSync(path, readFileSync(path).fill(0));
  }
  const { status, errors, files } = extract(copy);
  assert.deepEqual([status, Object.keys(files)], [1, ['moved.txt']]);
  assert.match(errors.join(), /^\d+\.log store-damaged,\d+\.ldb store-damaged$/);
});

test('a blob that has lost its start is known by its end', () => {
  const { folder } = damaged(BLOBS.packed, zeroed(0, 4096));
  assertRepairs(join(folder, `${ids.packed}.sov`), ids.packed);

  const [found, stored] = [damaged(BLOBS.large, zeroed(0, 4096)).files, whole].map(
    (files) => files[`${ids.large}.sov`],
  );
  assert.ok(found.subarray(65_536).equals(stored.subarray(65_536)));
});

test('an autosave whose base is cut is whole again where the seed gives the rest', () => {
  const { errors, files } = damaged(BLOBS.base, (it) => it.subarray(0, it.length >> 1));
  assert.deepEqual([errors, without(files, ids.base)], [[`${ids.base} truncated`], whole]);
});
