// The package as its users get it: packed, installed in an empty folder, and bundled by Vite.

import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decode, encode, generate } from 'sov-save';
import { build, createServer } from 'vite';
import { npm, output, packageFolder } from '../scripts/tools.js';
import { downloaded, serve, useBrowser } from './support/browser.js';
import { SMALL } from './support/game.js';
import { scratch } from './support/machine.js';

const openPage = useBrowser();
const root = scratch();
const tarball = npm(['pack', '--silent', '--pack-destination', root]).trim();
writeFileSync(join(root, 'package.json'), '{"type": "module"}');
npm(['install', '--offline', '--no-audit', '--no-fund', `./${tarball}`], root);
cpSync(join(packageFolder, 'example'), root, { recursive: true });

function write(files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
}

/** Builds one page with Vite's defaults. */
async function built(t, page) {
  const outDir = scratch();
  const input = join(root, page);
  await build({ root, logLevel: 'error', build: { outDir, rolldownOptions: { input } } });
  const server = await serve(outDir);
  t.after(server.close);
  const modules = readdirSync(join(outDir, 'assets')).filter((name) => name.endsWith('.wasm'));
  return { url: `${server.url}/${page}`, modules: modules.map((name) => name.split('_')[0]) };
}

const script = (name) =>
  `<link rel="icon" href="data:,"><script type="module" src="./${name}"></script>`;

test('it runs in Node.js, and its types pass a strict check', () => {
  const program = `import { generate } from 'sov-save';
    import { folderStore } from 'sov-save/node';
    import { loadItems } from 'sov-save/items';
    import { loadState } from 'sov-save/state';
    const { saveGame, loadGame } = folderStore('saves', { formatVersion: 2 });
    const { worldMap, seed, strategicPoints } = await generate(42, ${JSON.stringify(SMALL)});
    const loaded = await loadGame((await saveGame(worldMap, seed, strategicPoints)).id);
    const [state, items] = [await loadState(), await loadItems()];
    console.log(loaded.worldMap.width, state.holds({ i: [['i', 'gold', '<1']] }), items.toText());`;
  write({ 'program.js': program, 'program.ts': program });
  const printed = output(process.execPath, ['program.js'], { cwd: root });
  assert.equal(printed, '160 true moved:\n');
  const tsc = join(packageFolder, 'node_modules/typescript/bin/tsc');
  const flags = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022'];
  assert.equal(output(process.execPath, [tsc, ...flags, 'program.ts'], { cwd: root }), '');
});

test('it runs in a worker, in a Vite build and on its development server', async (t) => {
  write({
    'worker.html': script('starter.js'),
    'starter.js': `const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }) => (document.body.textContent = data);
      worker.postMessage(${JSON.stringify(SMALL)});`,
    'worker.js': `import { generate, loadGame, saveGame } from 'sov-save';
      onmessage = async ({ data }) => {
        const { worldMap, seed, strategicPoints } = await generate(42, data);
        const { id } = await saveGame(worldMap, seed, strategicPoints);
        postMessage('width ' + (await loadGame(id)).worldMap.width);
      };`,
  });
  const server = await createServer({
    root,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  });
  t.after(() => server.close());
  await server.listen();
  for (const url of [
    (await built(t, 'worker.html')).url,
    `${server.resolvedUrls.local[0]}worker.html`,
  ]) {
    const page = await openPage(t, url);
    assert.equal(await page.getByText('width').textContent(), 'width 160');
  }
});

test('a build that only keeps state has no other module', async (t) => {
  write({
    'state.html': script('state.js'),
    'state.js': `import { loadState } from 'sov-save/state';
      loadState().then((state) => (document.body.textContent = 'gold ' + state.flag('i', 'gold')));`,
  });
  const { url, modules } = await built(t, 'state.html');
  assert.deepEqual(modules, ['rules']);
  assert.equal(await (await openPage(t, url)).getByText('gold').textContent(), 'gold 0');
});

test('the example page generates, saves, lists, loads, exports and takes a drop', async (t) => {
  const page = await openPage(t, (await built(t, 'index.html')).url);
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const says = (text) => page.getByRole('status').getByText(text).waitFor();
  const map = () => page.locator('canvas').evaluate((canvas) => canvas.toDataURL());

  await page.getByLabel('Seed').fill('1337');
  await page.getByLabel('Side').selectOption('500');
  await press('Generate');
  await says('Seed 1337, 500×500');
  const drawn = await map();
  await page.getByLabel('Name').fill('<b>Mine</b>');
  await press('Save');
  await says('Saved <b>Mine</b>.');

  await page.reload();
  assert.notEqual(await map(), drawn);
  await press('Load');
  await says('Seed 1337');
  assert.equal(await map(), drawn);
  const { bytes } = await downloaded(page, () => press('Export'));
  assert.equal((await decode(bytes)).meta.name, '<b>Mine</b>');

  const drop = (file) =>
    page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], 'dropped.sov'));
      document.dispatchEvent(new DragEvent('drop', { dataTransfer }));
    }, file);
  const other = await encode(await generate('Avalon', SMALL));
  await drop(other);
  await says('Seed Avalon, 160×120');
  await drop(other.slice(0, -9));
  await says('truncated');
  await press('Delete');
  await says('Deleted');
  assert.equal(await page.getByRole('listitem').count(), 0);
});

test('it holds no path of the machine that built it', () => {
  const folder = join(root, 'node_modules/sov-save/dist/wasm');
  const modules = readdirSync(folder).filter((name) => name.endsWith('.wasm'));
  assert.equal(modules.length, 3);
  for (const name of modules) {
    assert.doesNotMatch(readFileSync(join(folder, name), 'latin1'), /[/\\]\.cargo[/\\]/, name);
  }
});
