// Arguments of the calls on saves that are wrong, or that would be lost.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { browserStore, decode, encode, generate, nationsOf, startAutosave } from 'sov-save';
import { folderStore } from 'sov-save/node';
import { SMALL } from './support/game.js';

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
