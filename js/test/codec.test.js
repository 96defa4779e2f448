import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { decode, encode, generate, nationsOf, SovError, validate } from 'sov-save';
import { repository } from '../scripts/tools.js';
import { bytesOf, codeOf, fileOf, gameFile, gameHeader, SMALL } from './support/game.js';
import { findingsOfCommand, FIXED } from './support/machine.js';

const world = await generate(42, SMALL, FIXED);
const file = gameFile(world, FIXED);

test('a world is noted when encode is called, even before the module has loaded', async () => {
  const game = structuredClone(world);
  const encoding = encode(game);
  game.worldMap.ownership.fill(3);
  game.strategicPoints.length = 0;
  assert.deepEqual(await encoding, file);
});

test("the game's file decodes to its values, and its values encode to the game's file", async () => {
  const { worldMap, seed, strategicPoints, meta } = await decode(file);
  assert.deepEqual(worldMap, world.worldMap);
  assert.deepEqual([seed, strategicPoints], [42, world.strategicPoints]);
  assert.deepEqual(meta, { ...FIXED, seed: 42, formatVersion: 1 });
  assert.deepEqual(await encode({ worldMap, seed, strategicPoints, meta }), file);
});

test('a file may come as a buffer, a view into one, a Blob or a gzip', async () => {
  const inside = Uint8Array.from([9, ...file, 9]).subarray(1, -1);
  for (const bytes of [file.buffer, inside, new Blob([file]), gzipSync(file)]) {
    assert.deepEqual(await encode(await decode(bytes)), file);
  }
});

function oddFile(name = '"half \\ud83d"') {
  const worldMap = structuredClone(world.worldMap);
  bytesOf(worldMap.elevation).set([1, 2, 0xc3, 0xff, 0, 0, 0, 0x80]);
  const header = gameHeader(world, FIXED)
    .replace('{', '\ufeff{ "7" : 9007199254740993,\r\n"__proto__":{"a":1E2},"huge":1e999,')
    .replace('"Autosave"', name);
  return fileOf(`${header} `, worldMap, [1, 2, 3]);
}

test('an odd file keeps every byte, through a clone and through version 2', async () => {
  const save = structuredClone(await decode(oddFile()));
  assert.equal(save.meta.name, 'half \ud83d');
  assert.deepEqual(Object.keys(save.unknown), ['7', '__proto__', 'huge']);
  assert.deepEqual(await encode(save), oddFile());

  const small = await encode(save, { formatVersion: 2 });
  assert.ok(small.length < file.length / 2);
  assert.deepEqual(await encode(await decode(small)), small);
  assert.deepEqual(await encode(await decode(small), { formatVersion: 1 }), oddFile());
});

test('editing one field leaves the others as they were', async () => {
  const save = await decode(oddFile());
  save.meta.name = 'Renamed';
  assert.deepEqual(await encode(save), oddFile('"Renamed"'));
});

test('optional and unknown keys can be added and dropped', async () => {
  const more = { state: { flags: { q: { stage: 2 } } }, items: 'moved:_me|a,,rock', mod: [1] };
  const { mod, ...optional } = more;
  const full = await encode({ ...(await decode(file)), ...optional, unknown: { mod } });
  assert.deepEqual(full, gameFile(world, FIXED, more));
  const bare = { ...(await decode(full)), state: undefined, items: undefined, unknown: {} };
  assert.deepEqual(await encode(bare), file);
});

test('damage rejects with its code, and validate reports it instead', async () => {
  const small = await encode(world, { formatVersion: 2 });
  const damaged = {
    truncated: file.subarray(0, -10),
    checksum: small.with(small.length >> 1, ~small[small.length >> 1]),
    'header-length': file.with(0, file[0] + 1),
    'too-new': gameFile(world, FIXED, { formatVersion: 3 }),
    'not-a-save': Buffer.from('hello, world'),
    wrapped: Buffer.from(Buffer.from(file).toString('base64')),
    zeroed: new Uint8Array(5000),
  };
  for (const [code, bytes] of Object.entries(damaged)) {
    const error = await decode(bytes).catch((thrown) => thrown);
    assert.ok(error instanceof SovError, code);
    assert.deepEqual([error.code, error.finding.code], [code, code]);
    const { valid, findings } = await validate(bytes);
    assert.deepEqual([valid, findings[0].code], [false, code]);
  }
});

test('each broken fixture gets the findings that the command gives it', async () => {
  const folder = join(repository, 'fixtures/saves/broken');
  const onlyDeep = ['seed-mismatch', 'not-compared'];
  const readable = ['bad-value', 'layers-disagree', 'overwritten', 'trailing-bytes', 'zeroed'];
  const codes = readdirSync(folder).map((name) => parse(name).name);
  assert.ok(codes.length > 10);
  for (const code of codes.filter((it) => !onlyDeep.includes(it))) {
    const path = join(folder, `${code}.sov`);
    const { findings } = await validate(readFileSync(path));
    assert.equal(findings[0].code, code);
    assert.deepEqual(findings, findingsOfCommand(path));
    // Loading compares with no seed, and so knows a shift only by the file's length.
    const refusal = code === 'shifted' ? 'truncated' : code;
    const expected = readable.includes(code) ? 'no error' : refusal;
    assert.equal(await codeOf(decode(readFileSync(path))), expected);
  }
});

test('a bad value passes through decode, and validate places it', async () => {
  assert.deepEqual(await validate(file), { valid: true, findings: [] });
  const save = await decode(file);
  save.worldMap.humidity[500] = NaN;
  const bytes = await encode(save);
  assert.ok(Number.isNaN((await decode(bytes)).worldMap.humidity[500]));
  const { valid, findings } = await validate(bytes);
  assert.deepEqual([valid, findings[0].code, findings[0].layer], [false, 'bad-value', 'humidity']);
});

test('what could not be read back is refused, by name', async () => {
  const withMap = (change) => ({ ...world, worldMap: { ...world.worldMap, ...change } });
  for (const [save, message] of [
    [withMap({ elevation: new Float64Array(9600) }), /Float32Array for elevation, found Float64/],
    [withMap({ riverMask: [] }), /Uint8Array for riverMask, found object/],
    [withMap({ ownership: new Uint8Array(5) }), /19200 bytes of ownership, found 5/],
    [withMap({ width: 1.5 }), /whole number for `width`/],
    [withMap({ seaLevel: NaN }), /from 0 to 1 for `seaLevel`/],
    [withMap({ seaLevel: 2 }), /from 0 to 1 for `seaLevel`, found 2/],
    [{ ...world, seed: undefined }, /for `seed`/],
    [{ ...world, unknown: { big: 1n } }, /BigInt/],
    [{ ...world, recipe: { map: {} } }, /derived from `generator`/],
    [{}, /object for worldMap/],
  ]) {
    await assert.rejects(encode(save), { code: 'misuse', message });
  }
  assert.equal(await codeOf(encode(world, { formatVersion: 3 })), 'misuse');
  assert.equal(await codeOf(encode(withMap({ width: 40000 }))), 'over-limit');
  assert.equal(await codeOf(decode('a string')), 'misuse');
  assert.deepEqual(await encode(world), file);
});

test("nations' sets of provinces load back, and cost nothing where ownership has them", async () => {
  const nations = await nationsOf(world);
  const owned = [...world.worldMap.ownership.keys()].filter((at) => !world.worldMap.ownership[at]);
  assert.deepEqual(nations[0].provinces, new Set(owned));
  const stored = world.nations.map((nation) => ({ ...nation, provinces: {} }));
  assert.deepEqual(
    await encode({ ...world, nations }),
    gameFile(world, FIXED, { nations: stored }),
  );

  nations[0].provinces.add(7).delete(owned[0]);
  nations.push({ ...nations[0], provinces: new Set() }, { ...nations[0], provinces: [1, 2] });
  const bytes = await encode({ ...world, nations }, { formatVersion: 2 });
  const save = await decode(bytes);
  assert.deepEqual(save.nations, nations);
  assert.deepEqual(await encode(save), bytes);
});

test('what JSON cannot hold is refused with its path', async () => {
  const withNation = (more) => ({ nations: [{ ...world.nations[0], ...more }] });
  const loop = {};
  loop.next = loop;
  for (const [parts, message] of [
    [withNation({ allies: new Set([1]) }), /nations\[0\]\.allies is of the type Set/],
    [withNation({ provinces: new Set(['7']) }), /tile indexes/],
    [withNation({ provinces: new Map() }), /provinces is of the type Map/],
    [withNation({ stats: { economy: NaN } }), /stats\.economy is NaN/],
    [{ strategicPoints: [undefined] }, /strategicPoints\[0\] is undefined/],
    [{ state: new Map() }, /state is of the type Map/],
    [{ unknown: { fog: new Uint8Array(2) } }, /unknown\.fog is of the type Uint8Array/],
    [{ unknown: { far: Infinity } }, /unknown\.far is Infinity/],
    [{ unknown: { onTurn() {} } }, /unknown\.onTurn is a function/],
    [{ unknown: new Map() }, /unknown is of the type Map/],
    [{ unknown: { loop } }, /circular/],
  ]) {
    await assert.rejects(encode({ ...world, ...parts }), { code: 'misuse', message });
  }
  const unknown = { at: new Date(0), left: undefined };
  const save = await decode(await encode({ ...world, unknown }));
  assert.deepEqual(save.unknown, { at: '1970-01-01T00:00:00.000Z' });
});
