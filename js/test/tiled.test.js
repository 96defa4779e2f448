// `sov export --for tiled`, opened by the real Tiled and drawn by the real Phaser.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { serve } from '../scripts/browsers.js';
import { packageFolder } from '../scripts/tools.js';
import { openPage } from './support/browser.js';
import { scratch, sov } from './support/machine.js';

const [WIDTH, HEIGHT] = [70, 45];
const LAYERS = ['biomes', 'rivers', 'resources'];

const folder = scratch();
const run = (line) => sov(folder, ...line.split(' '));
run('generate --preset earthlike --seed 7 --size 120x90 --name <Łęczyca&"> -o world.sov');
run(`export world.sov --for tiled --region 30,20,${WIDTH},${HEIGHT} -o .`);

function tiled(program, ...args) {
  const env = {
    ...process.env,
    QT_QPA_PLATFORM: 'offscreen',
    HOME: folder,
    XDG_RUNTIME_DIR: folder,
  };
  execFileSync(program, args, { cwd: folder, env, stdio: 'pipe' });
}

const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

tiled('tiled', '--export-map', 'json', 'world.tmx', 'from-tmx.json');

test('Tiled reads the same map from the TMX and from the JSON', () => {
  tiled('tiled', '--export-map', 'json', 'world.json', 'from-json.json');
  const map = read('from-tmx.json');
  assert.deepEqual(read('from-json.json'), map);
  assert.deepEqual([map.width, map.height], [WIDTH, HEIGHT]);
  assert.equal(map.properties.find((it) => it.name === 'name').value, '<Łęczyca&">');
  for (const layer of map.layers)
    assert.ok((layer.data ?? layer.objects).some(Boolean), layer.name);
});

/** Draws a map in Phaser, and compares the canvas with a picture. It runs in the page. */
async function drawInPhaser(file, layers, picture) {
  const image = Object.assign(new Image(), { src: picture });
  await image.decode();
  const { width, height } = image;
  const { Game, CANVAS } = globalThis.Phaser;
  const { map, canvas } = await new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.tilemapTiledJSON('world', file).image('tiles', 'tileset.png');
      },
      create() {
        const made = this.make.tilemap({ key: 'world', insertNull: true });
        const tileset = made.addTilesetImage('sov', 'tiles');
        for (const name of layers) made.createLayer(name, tileset);
        this.game.events.once('postrender', () => resolve({ map: made, canvas: this.game.canvas }));
      },
    };
    globalThis.game = new Game({ type: CANVAS, width, height, scene, audio: { noAudio: true } });
  });
  const [drawn, expected] = [canvas, image].map((source) => {
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(source, 0, 0);
    return context.getImageData(0, 0, width, height).data;
  });
  return {
    width,
    differing: drawn.filter((value, index) => value !== expected[index]).length,
    capitals: map.getObjectLayer('capitals').objects.map((it) => it.name),
  };
}

for (const file of ['world.json', 'from-tmx.json']) {
  test(`Phaser draws ${file} pixel for pixel as Tiled does`, async (t) => {
    const shown = LAYERS.flatMap((name) => ['--show-layer', name]);
    tiled('tmxrasterizer', ...shown, 'world.tmx', 'tiled.png');
    copyFileSync(
      join(packageFolder, 'node_modules/phaser/dist/phaser.min.js'),
      join(folder, 'phaser.js'),
    );
    writeFileSync(
      join(folder, 'game.html'),
      '<!doctype html><body><script src="phaser.js"></script>',
    );
    const server = await serve(folder);
    t.after(server.close);

    const page = await openPage(t, `${server.url}/game.html`);
    const capitals = read('from-tmx.json')
      .layers.find((it) => it.name === 'capitals')
      .objects.map((it) => it.name);
    assert.deepEqual(await page.evaluate(drawInPhaser, file, LAYERS, 'tiled.png'), {
      width: 16 * WIDTH,
      differing: 0,
      capitals,
    });
  });
}
