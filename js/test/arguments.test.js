// Arguments that are wrong, or that would be lost.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as saves from 'sov-save';
import { loadItems } from 'sov-save/items';
import { folderStore } from 'sov-save/node';
import { loadState } from 'sov-save/state';
import { openPage } from './support/browser.js';
import { SMALL } from './support/game.js';
import { scratch } from './support/machine.js';
import { callWrongly } from './support/wrong.js';

const { browserStore, decode, encode, generate, nationsOf, render, startAutosave } = saves;
const world = await generate(42, SMALL);
const refused = { name: 'SovError', code: 'misuse' };

test("a key of `unknown` that is one of the header's own is refused, by name", async () => {
  for (const key of ['name', 'state', 'items', 'width', 'layers', 'formatVersion']) {
    const message = new RegExp(`unknown.${key}`);
    await assert.rejects(encode({ ...world, unknown: { [key]: 1 } }), { ...refused, message });
  }
  const unknown = { mine: { name: 'Ada', items: [1] } };
  assert.deepEqual((await decode(await encode({ ...world, unknown }))).unknown, unknown);
});

test('an array that was transferred to another thread is refused', async () => {
  const ownership = new Uint8Array(9);
  structuredClone(ownership, { transfer: [ownership.buffer] });
  await assert.rejects(decode(ownership), refused);
  await assert.rejects(decode(ownership.buffer), refused);
  await assert.rejects(nationsOf({ ...world, worldMap: { ownership } }), refused);
});

test('wrong options are refused at the call, and null stands for none', async () => {
  for (const options of [{ onError: 'log' }, { onSave: true }, { name: 7 }]) {
    assert.throws(() => startAutosave(() => world, options), refused);
  }
  assert.throws(() => folderStore(new URL('data:,')), refused);
  await assert.rejects(generate(1, SMALL, { onProgress: 0 }), refused);
  await assert.rejects(generate(1, SMALL, { signal: 0 }), refused);
  assert.deepEqual(await folderStore('no-such-folder', null).listSaves(), []);
  await assert.rejects(browserStore(null).listSaves(), { code: 'unavailable' });
  await startAutosave(() => world, null).stop();
});

test('a BigInt or a Symbol for a number, or a forged source, is refused', async () => {
  for (const wrong of [1n, Symbol('1')]) {
    assert.throws(() => startAutosave(() => world, { interval: wrong }), refused);
    await assert.rejects(generate(1, SMALL, { createdAt: wrong }), refused);
    await assert.rejects(render(world, 'biome', wrong), refused);
    await assert.rejects(encode(world, { formatVersion: wrong }), refused);
  }
  for (const source of [{}, { header: '{' }, { ...world.source, damage: '{' }]) {
    await assert.rejects(encode({ ...world, source }), { ...refused, message: /`source`/ });
  }
});

test('no wrong value in any place of any call gives another error than a SovError', async (t) => {
  const page = await openPage(t);
  const results = await Promise.all([
    callWrongly({ ...saves, loadItems, loadState }, folderStore(scratch())),
    page.evaluate(async () => (await import('/test/support/wrong.js')).callWrongly(sov, sov)),
  ]);
  for (const { count, strays } of results) {
    assert.deepEqual(strays, []);
    assert.ok(count > 2000);
  }
});
