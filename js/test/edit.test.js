import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decode, edit, encode, generate, nationsOf, validate } from 'sov-save';
import { stringify as toml } from 'smol-toml';
import { openPage } from './support/browser.js';
import { gameFile, layerDigests, sha256, SMALL } from './support/game.js';
import { FIXED, scratch, sov } from './support/machine.js';

const folder = scratch();
const read = (name) => new Uint8Array(readFileSync(join(folder, name)));
const write = (name, content) => writeFileSync(join(folder, name), content);

const EARTHLIKE = { preset: 'earthlike', map: SMALL.map };
const world = await generate(42, SMALL, FIXED);
const positionOf = (tile) => [tile % SMALL.map.width, Math.floor(tile / SMALL.map.width)];
const capitalOf = (save, nation) => positionOf(save.nations[nation].capital);
const bay = [{ do: 'sea', at: capitalOf(world, 0), radius: 8 }];

// A picture of another world's heights, with a white band at the bottom for a mask to mark.
const other = await generate(7, SMALL);
other.worldMap.elevation.fill(1, -20 * SMALL.map.width);
write('other.sov', await encode(other));
sov(folder, 'unpack', 'other.sov', '--layers', 'png', '-o', 'other');
const pictures = { 'other/elevation.png': read('other/elevation.png') };

/** One edit of each kind, each of which changes this world. */
function everyKind(save) {
  const [first, second] = [0, 1].map((nation) => capitalOf(save, nation));
  const { elevation } = save.worldMap;
  const deepest = positionOf(elevation.indexOf(Math.min(...elevation)));
  return [
    { do: 'land', at: deepest, radius: 12 },
    { do: 'mountains', path: [first, second], width: 12 },
    { do: 'river', path: [first, second] },
    { do: 'biome', at: first, radius: 6, biome: 'badlands' },
    { do: 'deposit', at: first, radius: 5, resource: 'gold' },
    { do: 'claim', at: second, radius: 9, nation: 0 },
    { do: 'nation', nation: 1, name: 'Ærland', color: [1, 2, 3] },
    { do: 'name', at: first, name: 'Home' },
    { do: 'sea', at: first, radius: 6 },
    { do: 'heights', picture: 'other/elevation.png', at: [100, 80] },
    { do: 'flood', by: 0.01 },
    { do: 'climate', mask: 'other/elevation.png', warmth: 0.1 },
  ];
}

/** The file that `sov edit` makes of these bytes, and what it says of each edit. */
function editWithCommand(bytes, text, ...flags) {
  write('before.sov', bytes);
  write('edits.toml', text);
  const args = ['before.sov', 'edits.toml', '-o', 'after.sov', '--force', '--json', ...flags];
  const { edits } = JSON.parse(sov(folder, 'edit', ...args));
  for (const outcome of edits) delete outcome.file;
  return { bytes: read('after.sov'), outcomes: edits };
}

test('every kind of edit gives the bytes and the report of the command', async () => {
  write('recipe.json', JSON.stringify(SMALL));
  for (const recipe of [SMALL, EARTHLIKE]) {
    const made = await generate(42, recipe, FIXED);
    const text = toml({ edit: everyKind(made) });
    const flags = recipe === SMALL ? ['--recipe', 'recipe.json'] : [];
    for (const formatVersion of [1, 2]) {
      const file = await encode(made, { formatVersion });
      const expected = editWithCommand(file, text, ...flags);
      assert.deepEqual(
        expected.outcomes.filter(({ changed }) => !changed),
        [],
      );
      const loaded = await edit(await decode(file), text, { pictures, recipe });
      assert.deepEqual(loaded.outcomes, expected.outcomes);
      assert.equal(await sha256(await encode(loaded.save)), await sha256(expected.bytes));
      const { save } = await edit(made, text, { pictures });
      assert.equal(
        await sha256(await encode(save, { formatVersion })),
        await sha256(expected.bytes),
      );
    }
  }
});

test('a list, an object and a text are the same edits, and the save given stays as it is', async () => {
  const [before, list] = [structuredClone(world), everyKind(world)];
  const listed = await edit(world, list, { pictures });
  assert.deepEqual(
    listed.outcomes.map(({ line }) => line),
    list.map((_, index) => index + 1),
  );
  const file = { size: '160x120', edit: list };
  for (const edits of [
    file,
    JSON.stringify(file),
    `\uFEFF${toml(file).replaceAll('\n', '\r\n')}`,
  ]) {
    assert.deepEqual((await edit(world, edits, { pictures })).save, listed.save);
  }
  assert.deepEqual(world, before);
  assert.deepEqual(await encode((await edit(world, [])).save), await encode(world));
});

test('the option `recipe` gives the rules for a save that records none', async () => {
  const [plain, warmer] = [await decode(await encode(world)), [{ do: 'climate', warmth: 0.2 }]];
  const text = "preset = 'earthlike'";
  write('recipe.toml', text);
  const expected = editWithCommand(
    await encode(plain),
    toml({ edit: warmer }),
    '--recipe',
    'recipe.toml',
  );
  const [given, usual] = [await edit(plain, warmer, { recipe: text }), await edit(plain, warmer)];
  assert.equal(await sha256(await encode(given.save)), await sha256(expected.bytes));
  assert.notEqual(await sha256(await encode(usual.save)), await sha256(expected.bytes));
});

test('a bad edit is refused with its line, or its number in a list', async () => {
  for (const [edits, line, message] of [
    [[...bay, { do: 'land', at: [1, 1], raduis: 3 }], 2, /did you mean `radius`/],
    [[...bay, ...bay, { do: 'claim', at: [9, 9], radius: 3, nation: 'Nowhere' }], 3, /Nowhere/],
    [[{ do: 'land', mask: 'isle.png' }], 1, /isle\.png: `pictures` lacks/],
    [[...bay, { do: 'land', mask: 'text.png' }], 2, /text\.png/],
    ['\n[[edit]]\ndo = "flood"\nby = 7', 4, /`by`/],
  ]) {
    const options = { pictures: { 'text.png': new Blob(['hello']) } };
    const error = await edit(world, edits, options).catch((thrown) => thrown);
    assert.deepEqual([error.name, error.code, error.finding.line], ['SovError', 'bad-value', line]);
    assert.match(error.message, message);
  }
  const misuse = { name: 'SovError', code: 'misuse' };
  await assert.rejects(edit(world, [...bay, { do: 'flood', by: NaN }]), {
    ...misuse,
    message: /edit 2\.by/,
  });
  await assert.rejects(edit(world, bay[0]), misuse);
  await assert.rejects(edit(world, bay, { pictures: new Map() }), misuse);
});

test("state, items and unknown keys stay, also through the game's own objects", async () => {
  const parts = {
    state: { flags: { i: { keys: 2 } } },
    items: 'moved:_me|a,,rock',
    unknown: { turn: 12 },
  };
  const loaded = await decode(await encode({ ...world, ...parts }, { formatVersion: 2 }));
  const { worldMap, seed, strategicPoints } = loaded;
  for (const game of [loaded, { worldMap: { ...worldMap }, seed, strategicPoints }]) {
    const { state, items, unknown, recipe } = await decode(
      await encode((await edit(game, bay)).save),
    );
    assert.deepEqual({ state, items, unknown, recipe }, { ...parts, recipe: world.recipe });
  }
});

test('a world that was loaded with holes keeps its record of them', async () => {
  const holed = await decode(gameFile(world, FIXED).fill(0, 32768, 49152));
  assert.equal(holed.unknown.knownDamage.length, 1);
  const { save } = await edit(holed, [{ do: 'climate', at: [2, 2], radius: 2, warmth: 0.1 }]);
  for (const formatVersion of [1, 2]) {
    const file = await encode({ ...save, unknown: {} }, { formatVersion });
    assert.deepEqual((await decode(file)).unknown.knownDamage, holed.unknown.knownDamage);
    assert.ok((await validate(file)).findings.some(({ code }) => code === 'zeroed'));
  }
});

test("the game's nations keep their own fields, and their provinces follow the borders", async () => {
  const nations = await nationsOf(world);
  class Nation {
    treasury = 7;
  }
  nations[0] = Object.assign(new Nation(), nations[0]);
  // The game has given the first nation two tiles without telling the layer.
  const [drowned, kept] = [nations[1].capital, nations[2].capital];
  nations[0].provinces.add(drowned).add(kept);
  const { save } = await edit({ ...world, nations }, [
    { do: 'sea', at: positionOf(drowned), radius: 5, margin: 4 },
    { do: 'nation', nation: 'new', name: 'Newland' },
  ]);
  const bare = save.nations.map((nation) => ({ ...nation, provinces: undefined }));
  const expected = await nationsOf({ ...save, nations: bare });
  expected[0].provinces.add(kept);
  assert.equal(save.nations.at(-1).name, 'Newland');
  assert.deepEqual(save.nations, expected);
  assert.equal(save.nations[0].treasury, 7);
  assert.deepEqual((await decode(await encode(save))).nations, expected);
  nations[1].government = 'hive';
  await assert.rejects(edit({ ...world, nations }, bay), { name: 'SovError', message: /hive/ });
});

test('a name that finds no place is a warning', async () => {
  const name = (kind) => [{ do: 'name', at: capitalOf(world, 0), name: 'Home', kind }];
  assert.deepEqual((await edit(world, name('capital'))).warnings, []);
  const { warnings } = await edit(world, name('range'));
  assert.equal(warnings.length, 1);
  assert.match(warnings[0].message, /"Home" at .* is not used: there is no range/);
});

test('in a page it runs in a worker, takes nothing away, and can be aborted', async (t) => {
  const page = await openPage(t);
  const list = everyKind(world);
  const seen = await page.evaluate(
    async (edits, [[name, bytes]]) => {
      WebAssembly.instantiate = () => Promise.reject(new Error("on the page's thread"));
      const [made, picture] = [await sov.generate(42, game.SMALL), Uint8Array.from(bytes)];
      const run = (signal) => sov.edit(made, edits, { pictures: { [name]: picture }, signal });
      const stopping = new AbortController();
      const stopped = run(stopping.signal).catch((reason) => reason);
      stopping.abort('enough');
      const { save } = await run();
      const digests = [save, made].map(({ worldMap }) => game.layerDigests(worldMap));
      return [await stopped, ...(await Promise.all(digests))];
    },
    list,
    Object.entries(pictures).map(([name, bytes]) => [name, [...bytes]]),
  );
  const { save } = await edit(world, list, { pictures });
  assert.deepEqual(seen, [
    'enough',
    await layerDigests(save.worldMap),
    await layerDigests(world.worldMap),
  ]);
});
