// The package as its users get it: packed, installed in an empty folder, and bundled.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { decode, encode, generate } from 'sov-save';
import * as esbuild from 'esbuild';
import { build, createServer } from 'vite';
import webpack from 'webpack';
import { serve } from '../scripts/browsers.js';
import { npm, output, packageFolder, repository } from '../scripts/tools.js';
import { bodyText, downloaded, openPage, until } from './support/browser.js';
import { SMALL } from './support/game.js';
import { scratch } from './support/machine.js';
import { pinnedReadout, readoutOfCommand, search } from './support/viewer.js';

const root = scratch();
const tarball = npm(['pack', '--silent', '--pack-destination', root]).trim();
writeFileSync(join(root, 'package.json'), '{"type": "module"}');
npm(['install', '--offline', '--no-audit', '--no-fund', `./${tarball}`], root);
cpSync(join(packageFolder, 'example'), root, { recursive: true });

function write(files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
}

async function served(t, folder, headers) {
  const server = await serve(folder, headers);
  t.after(server.close);
  return server.url;
}

function typeCheck(...args) {
  const tsc = join(packageFolder, 'node_modules/typescript/bin/tsc');
  const flags = ['--strict', '--noEmit', '--target', 'es2022'];
  const { stdout } = spawnSync(process.execPath, [tsc, ...flags, ...args], { cwd: root });
  assert.equal(stdout.toString(), '');
}

/** Builds one page with Vite's defaults. */
async function built(t, page) {
  const outDir = scratch();
  const input = join(root, page);
  await build({ root, logLevel: 'error', build: { outDir, rolldownOptions: { input } } });
  const modules = readdirSync(join(outDir, 'assets')).filter((name) => name.endsWith('.wasm'));
  return {
    url: `${await served(t, outDir)}/${page}`,
    modules: modules.map((name) => name.split('_')[0]),
  };
}

const script = (name) =>
  `<link rel="icon" href="data:,"><script type="module" src="./${name}"></script>`;

/** A program for Node.js, whose lines of `load` bring in the package. */
const nodeProgram = (load) => `${load('{ configure, generate }', 'sov-save')};
  ${load('{ folderStore }', 'sov-save/node')};
  ${load('{ loadItems }', 'sov-save/items')};
  ${load('{ loadState }', 'sov-save/state')};
  void (async () => {
    const { saveGame, loadGame } = folderStore('saves', { formatVersion: 2 });
    const { worldMap, seed, strategicPoints } = await generate(42, ${JSON.stringify(SMALL)});
    const loaded = await loadGame((await saveGame(worldMap, seed, strategicPoints)).id);
    const [state, items] = [await loadState(), await loadItems()];
    const isPoor = state.holds({ i: [['i', 'gold', '<1']] });
    console.log(loaded.worldMap.width, isPoor, items.toText(), !!loaded.nations);
  })();`;
const imported = nodeProgram((names, from) => `import ${names} from '${from}'`);
const required = nodeProgram((names, from) => `const ${names} = require('${from}')`);

test('it runs in Node.js as ES modules, from CommonJS and from a bundle, with types', async () => {
  const assets = "configure({ assets: 'node_modules/sov-save/dist/wasm' }); void";
  write({
    'program.js': imported,
    'program.cjs': required,
    'program.ts': imported,
    'program.cts': imported,
    'electron.js': imported.replace('void', assets),
  });
  const bundling = { entryPoints: ['electron.js'], outfile: 'bundle.cjs', platform: 'node' };
  await esbuild.build({ ...bundling, bundle: true, absWorkingDir: root, logLevel: 'error' });
  // Node.js before 20.19, and Electron before 35, cannot require an ES module.
  const older = process.features.require_module ? ['--no-experimental-require-module'] : [];
  for (const args of [['program.js'], ['program.cjs'], [...older, 'program.cjs'], ['bundle.cjs']]) {
    assert.equal(output(process.execPath, args, { cwd: root }), '160 true moved: true\n');
  }
  typeCheck('--module', 'node16', 'program.ts', 'program.cts');
});

/** A game that generates, saves and reads a flag, and says where that work ran. */
const GAME = `import { configure, generate, loadGame, saveGame } from 'sov-save';
  import { loadState } from 'sov-save/state';
  const instantiate = WebAssembly.instantiate;
  let onPage = 0;
  WebAssembly.instantiate = (...args) => (onPage++, instantiate(...args));
  async function play() {
    const { worldMap, seed, strategicPoints } = await generate(42, ${JSON.stringify(SMALL)});
    const { width } = (await loadGame((await saveGame(worldMap, seed, strategicPoints)).id)).worldMap;
    return [width, onPage ? 'in line' : 'in workers', (await loadState()).flag('i', 'gold')].join();
  }
  play().catch((error) => error.message).then((text) => (document.body.textContent = text));`;
const PLAYED = '160,in workers,0';
const POLICY = { 'content-security-policy': "script-src 'self' 'wasm-unsafe-eval'" };

/** What the game in a folder's `main.js` shows. */
async function played(t, folder, headers) {
  writeFileSync(join(folder, 'index.html'), '<body><script src="main.js"></script>');
  return bodyText(await openPage(t, `${await served(t, folder, headers)}/index.html`));
}

test('webpack needs no set-up, and a policy needs only to allow WebAssembly', async (t) => {
  write({ 'game.js': GAME });
  const path = scratch();
  const optimization = { minimize: false };
  const options = { context: root, entry: './game.js', mode: 'production', optimization };
  const stats = await promisify(webpack)({ ...options, performance: false, output: { path } });
  assert.deepEqual([stats.toJson().errors, stats.toJson().warnings], [[], []]);
  assert.equal(await played(t, path, POLICY), PLAYED);
  const strict = { 'content-security-policy': "script-src 'self'" };
  assert.match(await played(t, path, strict), /allows 'wasm-unsafe-eval'/);
});

test('esbuild works as the manual says, and with the files on another origin', async (t) => {
  const outdir = scratch();
  const bundled = async (assets) => {
    write({
      'configured.js': GAME.replace('play().catch', `configure({ assets: ${assets} }); $&`),
    });
    const options = {
      entryPoints: { main: 'configured.js' },
      bundle: true,
      outdir,
      logLevel: 'error',
    };
    await esbuild.build({ ...options, absWorkingDir: root });
    return played(t, outdir);
  };
  assert.match(await bundled('undefined'), /configure\(\{assets\}\)/);
  cpSync(join(root, 'node_modules/sov-save/dist/wasm'), join(outdir, 'wasm'), { recursive: true });
  assert.equal(await bundled("'wasm/'"), PLAYED);
  const elsewhere = await served(t, outdir, { 'access-control-allow-origin': '*' });
  assert.equal(await bundled(`'${elsewhere}/wasm'`), PLAYED);
});

test("the manual's integration passes a strict check against the game's classes, and runs", async (t) => {
  const manual = readFileSync(join(repository, 'docs/javascript.md'), 'utf8');
  cpSync(join(packageFolder, 'test/game'), join(root, 'src'), { recursive: true });
  mkdirSync(join(root, 'src/save'));
  write({
    'src/save/saves.ts': manual.match(/```ts\r?\n([^]*?)```/)[1],
    'sovereign.html': script('src/main.ts'),
  });
  typeCheck('--module', 'esnext', '--moduleResolution', 'bundler', 'src/main.ts');
  const page = await openPage(t, (await built(t, 'sovereign.html')).url);
  assert.deepEqual(JSON.parse(await bodyText(page)), ['elevation', true, [1, 1], true, 160]);
});

test("the manual's edits pass a strict check, and wrong ones do not", () => {
  const manual = readFileSync(join(repository, 'docs/javascript.md'), 'utf8');
  const wrong = [
    "edit(world, [{ do: 'land', at: [1, 1] }])",
    "edit(world, [{ do: 'flood', by: 0.1, radius: 2 }])",
    "edit(world, [{ do: 'biome', mask: 'a.png', biome: 'ocean' }])",
    "render(world, 'atlas')",
  ];
  write({
    'edits.ts': [
      manual.match(/## Editing a world[^]*?```ts\r?\n([^]*?)```/)[1],
      "import { render } from 'sov-save';",
      "edit(world, [{ do: 'climate', warmth: 0.1 }, { do: 'climate', at: [1, 1], radius: 2 }]);",
      ...wrong.map((call) => `// @ts-expect-error\n${call};`),
    ].join('\n'),
  });
  typeCheck('--module', 'esnext', '--moduleResolution', 'bundler', 'edits.ts');
});

test("it runs in a page and in the game's own worker, in Vite's build and its server", async (t) => {
  write({
    'game.html': script('game.js'),
    'game.js': GAME,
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
  for (const [page, text] of Object.entries({ 'game.html': PLAYED, 'worker.html': 'width 160' })) {
    for (const url of [(await built(t, page)).url, server.resolvedUrls.local[0] + page]) {
      assert.equal(await bodyText(await openPage(t, url)), text);
    }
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
  assert.equal(await bodyText(await openPage(t, url)), 'gold 0');
});

test("a build without the viewer leaves out the viewer's module", async (t) => {
  write({ 'game.html': script('game.js'), 'game.js': GAME });
  assert.deepEqual((await built(t, 'game.html')).modules, [
    'checks',
    'edits',
    'rules',
    'saves',
    'worlds',
  ]);
});

/** The example page, with calls to press a button and to wait for its status. */
async function example(t) {
  const page = await openPage(t, (await built(t, 'index.html')).url);
  const press = (name, options) => page.locator(`aside button::-p-text(${name})`).click(options);
  const status = () => page.$eval('#status', ({ textContent }) => textContent);
  const says = (text) => until(async () => (await status()).includes(text));
  return { page, press, says };
}

test('the example page generates, saves, lists, loads, exports and takes a drop', async (t) => {
  const { page, press, says } = await example(t);
  const map = async () => {
    await page.waitForSelector('.map[aria-busy=false]');
    return page.$eval('.map canvas', (canvas) => canvas.toDataURL());
  };

  assert.equal(await page.$eval('#eviction', (it) => it.checkVisibility()), false);
  await page.select('#preset', 'earthlike');
  await page.$eval('#generate', (form) => form.requestSubmit());
  await page.$eval('#cancel', (button) => button.click());
  await says('Cancelled');

  await page.select('#preset', 'classic');
  await page.locator('#seed').fill('1337');
  await page.select('#side', '500');
  await press('Generate');
  await says('Seed 1337, 500×500');
  const drawn = await map();
  await page.locator('#name').fill('<b>Mine</b>');
  await press('Save');
  await says('Saved <b>Mine</b>.');

  await page.reload();
  assert.equal(await page.$('.map'), null);
  await press('Load');
  await says('Seed 1337');
  assert.equal(await map(), drawn);
  assert.match(await page.$eval('#saves small', (it) => it.textContent), /version 2/);
  await page.select('#version', '1');
  await press('Export');
  const exported = await downloaded(page);
  const { meta } = await decode(exported.bytes);
  assert.deepEqual([meta.name, meta.formatVersion], ['<b>Mine</b>', 1]);
  assert.match(exported.name, /^.b.Mine..b.\.sov$/);

  const drop = (file) =>
    page.evaluate((base64) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], 'dropped.sov'));
      document.dispatchEvent(new DragEvent('drop', { dataTransfer }));
    }, Buffer.from(file).toString('base64'));
  const other = await encode(await generate('Avalon', SMALL));
  await drop(other);
  await says('Seed Avalon, 160×120. It is not stored');
  const folder = scratch();
  writeFileSync(join(folder, 'other.sov'), other);
  await search(page, '80,60');
  assert.deepEqual(await pinnedReadout(page), readoutOfCommand(folder, 'other.sov', '80,60'));
  await drop(other.slice(0, -9));
  await says('truncated');
  assert.match(await page.$eval('.finding', (it) => it.textContent), /truncated/);
  await drop(Buffer.from('Some notes, and no save.'));
  await says('dropped.sov cannot be opened: not-a-save');
});

test('the example page opens a file twice, and a double click deletes one save, with undo', async (t) => {
  const { page, press, says } = await example(t);
  const file = join(scratch(), 'a.sov');
  writeFileSync(file, await encode(await generate('Avalon', SMALL)));
  for (const name of ['First', 'Second']) {
    await (await page.$('#file')).uploadFile(file);
    await says('Seed Avalon');
    await page.locator('#name').fill(name);
    await press('Save');
    await says(`Saved ${name}`);
  }
  const names = () =>
    page.$$eval('#saves li:not(.deleted) span', (all) => all.map((it) => it.textContent));

  // The second click of a slow double click comes once the first has done its work.
  const { x, y } = await (await page.$('button::-p-text(Delete)')).clickablePoint();
  await page.mouse.click(x, y, { count: 2 });
  await says('Deleted Second');
  await page.mouse.click(x, y);
  assert.deepEqual(await names(), ['First']);
  await press('Undo');
  await says('Restored Second');
  await page.reload();
  await page.waitForSelector('li');
  assert.deepEqual(await names(), ['Second', 'First']);
});

test('it holds no path of the machine that built it', () => {
  const folder = join(root, 'node_modules/sov-save/dist/wasm');
  const modules = readdirSync(folder).filter((name) => name.endsWith('.wasm'));
  assert.equal(modules.length, 6);
  for (const name of modules) {
    assert.doesNotMatch(readFileSync(join(folder, name), 'latin1'), /[/\\]\.cargo[/\\]/, name);
  }
});
