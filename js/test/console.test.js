import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { encode, generate } from 'sov-save';
import { repository } from '../scripts/tools.js';
import { downloaded, openPage, until } from './support/browser.js';
import { SMALL } from './support/game.js';
import { FIXED, scratch } from './support/machine.js';

const manual = readFileSync(join(repository, 'docs/javascript.md'), 'utf8');
const section = manual.slice(manual.indexOf("## From the browser's console"));
const [takeOut, putIn] = Array.from(section.matchAll(/```js\r?\n([^]*?)```/g), (block) => block[1]);

/** Runs lines as the developer tools do when they are pasted. */
async function paste(page, expression) {
  const session = await page.createCDPSession();
  const options = { expression, replMode: true, userGesture: true };
  const { exceptionDetails } = await session.send('Runtime.evaluate', options);
  assert.equal(exceptionDetails?.exception.description, undefined);
}

test("the manual's console lines put a save in and take it out, at any version", async (t) => {
  const page = await openPage(t);
  const buffer = Buffer.from(await encode(await generate(42, SMALL, FIXED)));
  await page.evaluate(() => game.upgradeDatabase());
  await paste(page, putIn);
  const [path, logged] = [join(scratch(), 'a.sov'), []];
  writeFileSync(path, buffer);
  page.on('console', (message) => logged.push(message.text()));
  await (await page.$('input')).uploadFile(path);
  assert.match(await until(() => logged[0]), /Stored/);

  const seen = await page.evaluate(async (id) => {
    const [loaded, record] = [await sov.loadGame(id), await game.inDatabase((it) => it.get(id))];
    // A newer autosave is a delta, which would be of no use as a file.
    await sov.startAutosave(() => loaded, { interval: Infinity }).saveNow();
    return [loaded.meta, record.meta, Object.keys(record), record.blob.constructor.name];
  }, FIXED.id);
  const meta = { ...FIXED, seed: 42, formatVersion: 1 };
  assert.deepEqual(seen, [meta, meta, ['id', 'blob', 'meta'], 'ArrayBuffer']);

  await paste(page, takeOut);
  const file = await downloaded(page);
  assert.equal(file.name, `${FIXED.id}.sov`);
  assert.ok(file.bytes.equals(buffer));
});
