import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decode, encode, generate, render, validate } from 'sov-save';
import { codeOf, sha256, SMALL } from './support/game.js';
import { FIXED, scratch, sov, vectors } from './support/machine.js';

const folder = scratch();
const read = (name) => new Uint8Array(readFileSync(join(folder, name)));

function generateWithCommand(seed, recipe, version) {
  writeFileSync(join(folder, 'recipe.json'), JSON.stringify(recipe));
  const named = ['--id', FIXED.id, '--created-at', `${FIXED.createdAt}`, '--seed', seed];
  const output = ['--format-version', `${version}`, '--force', '-o', 'made.sov'];
  sov(folder, 'generate', '--recipe', 'recipe.json', ...named, ...output);
  return read('made.sov');
}

test("every vector gives the game's own file", async () => {
  const cases = Object.entries(vectors());
  assert.equal(cases.length, 20);
  for (const [name, { seed, recipe, file, capitals }] of cases) {
    const save = await generate(seed, recipe, FIXED);
    assert.equal(await sha256(await encode(save)), file, name);
    assert.deepEqual(
      save.nations.map(({ capital }) => capital),
      capitals,
      name,
    );
  }
});

test('both generators give the bytes of the command, in both versions', async () => {
  for (const recipe of [
    SMALL,
    ...['earthlike', 'archipelago', 'pangaea'].map((preset) => ({
      preset,
      map: { width: 300, height: 200 },
    })),
  ]) {
    const save = await generate('Avalon Reach', recipe, FIXED);
    for (const formatVersion of [1, 2]) {
      const made = generateWithCommand('Avalon Reach', recipe, formatVersion);
      assert.equal(await sha256(await encode(save, { formatVersion })), await sha256(made));
      assert.deepEqual((await decode(made)).worldMap, save.worldMap);
    }
  }
});

test("a save's recipe makes its world again", async () => {
  const save = await decode(generateWithCommand('7', { preset: 'island', map: SMALL.map }, 2));
  assert.deepEqual((await generate(save.seed, save.recipe)).worldMap, save.worldMap);
});

test("the package and the command read each other's deltas", async () => {
  const save = await decode(generateWithCommand('42', SMALL, 2));
  save.worldMap.ownership.fill(1, 3000, 3400);
  const whole = await encode(save, { formatVersion: 1 });
  const delta = await encode(save, { base: 'seed' });
  assert.ok(delta.length < 5000, `${delta.length} bytes`);

  writeFileSync(join(folder, 'ours.sov'), delta);
  sov(folder, 'migrate', 'ours.sov', '--to', '1', '-o', 'whole.sov');
  assert.deepEqual(read('whole.sov'), whole);

  sov(folder, 'migrate', 'whole.sov', '--to', '2', '--base', 'seed', '-o', 'theirs.sov');
  assert.deepEqual(read('theirs.sov'), delta);
  assert.deepEqual(await encode(await decode(read('theirs.sov')), { formatVersion: 1 }), whole);
  assert.equal((await validate(delta)).valid, true);
  assert.equal(await codeOf(decode(delta.subarray(0, -30))), 'truncated');
});

test('a bad seed or recipe is explained', async () => {
  await assert.rejects(generate(1, { map: { widht: 9 } }), { message: /width/ });
  await assert.rejects(generate(1, '[map'), { code: 'syntax' });
  for (const seed of ['  ', NaN, undefined]) assert.equal(await codeOf(generate(seed)), 'misuse');
});

test('a view is opaque RGBA at the scale asked for, with a blue sea', async () => {
  const save = await generate(42, SMALL);
  const half = await render(save, 'relief', 0.5);
  assert.deepEqual([half.width, half.height, half.data.length], [80, 60, 80 * 60 * 4]);
  const { data } = await render(save);
  const sea = 4 * save.worldMap.elevation.findIndex((height) => height < save.worldMap.seaLevel);
  assert.ok(data[sea + 2] > data[sea] && data[sea + 3] === 255);
  await assert.rejects(render(save, 'nowhere'), { message: /the views are/ });
});

test('a delta made with a recipe keeps that base', async () => {
  generateWithCommand('42', SMALL, 1);
  const onSeed = ['--to', '2', '--base', 'seed', '--recipe', 'recipe.json'];
  sov(folder, 'migrate', 'made.sov', ...onSeed, '-o', 'recipe.sov');
  const save = await decode(read('recipe.sov'));
  assert.equal(save.generator, undefined);
  assert.deepEqual(await encode(save, { base: 'seed' }), read('recipe.sov'));
});

test('generate reports each stage, and stops at the next once it is aborted', async () => {
  const [stages, stopping] = [[], new AbortController()];
  const onProgress = (progress) => stages.push(progress) === 2 && stopping.abort();
  const options = { onProgress, signal: stopping.signal };
  await assert.rejects(generate(1, SMALL, options), { name: 'AbortError' });
  await assert.rejects(generate(1, SMALL, options), { name: 'AbortError' });
  assert.equal(stages.splice(0).length, 2);

  await generate(1, { preset: 'earthlike', map: SMALL.map }, { onProgress });
  assert.deepEqual(
    stages.map(({ index }) => index),
    [...Array(stages[0].count).keys()],
  );
  assert.equal(await codeOf(generate(1, SMALL, { signal: true })), 'misuse');
});

test('the atlas, which needs fonts, is refused with a view to use instead', async () => {
  const refused = { code: 'misuse', message: /atlas.*fonts.*relief/ };
  await assert.rejects(render(await generate(42, SMALL), 'atlas'), refused);
});
