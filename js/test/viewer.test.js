// The folder of `sov export --for web`, opened from the disk.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serve } from '../scripts/browsers.js';
import { openPage, until } from './support/browser.js';
import { findingsOfCommand, scratch, sov } from './support/machine.js';
import { pinnedReadout, readout, readoutOfCommand, search, settled } from './support/viewer.js';

const folder = scratch();
const run = (line) => sov(folder, ...line.split(' '));
const [WIDTH, HEIGHT] = [603, 530];
const MARKUP = '<img src=x onerror=alert(1)>Łęg';

run(
  `generate --preset earthlike --seed 42 --size ${WIDTH}x${HEIGHT} --format-version 2 -o world.sov`,
);
run('generate --seed 7 --size 150x90 -o classic.sov');
const edits = [
  { do: 'nation', nation: 0, name: MARKUP },
  { do: 'land', at: [300, 260], radius: 25 },
  { do: 'mountains', at: [300, 260], radius: 20 },
];
writeFileSync(join(folder, 'edits.json'), JSON.stringify({ edit: edits }));
run('edit world.sov edits.json -o edited.sov');

/** Writes a changed copy of the classic save. `change` is also told where its layers start. */
function harmed(name, change) {
  const bytes = readFileSync(join(folder, 'classic.sov'));
  writeFileSync(join(folder, name), change(bytes, bytes.length - 17 * 150 * 90) ?? bytes);
  return name;
}

const sites = new Map();

function siteOf(save, later) {
  const name = `site-${save}-${later}`;
  if (!sites.has(name))
    run(`export ${save} --for web -o ${name}${later ? ` --compare ${later}` : ''}`);
  sites.set(name, join(folder, name));
  return sites.get(name);
}

/** Opens the export of one save or two. The test fails if the page asks for anything outside it. */
async function open(t, saves, { hash = '', viewport } = {}) {
  const site = `${pathToFileURL(siteOf(...saves)).href}/`;
  const [page, asked] = [await openPage(t, 'about:blank'), []];
  page.on('request', (request) => asked.push(request.url()));
  t.after(() =>
    assert.deepEqual(
      asked.filter((url) => !url.startsWith(site) && url !== 'data:,'),
      [],
    ),
  );
  if (viewport) await page.setViewport(viewport);
  await page.goto(`${site}index.html${hash}`);
  await settled(page);
  return { page, asked };
}

async function goTo(page, hash) {
  await page.evaluate(
    (to) =>
      new Promise((resolve) => {
        history.replaceState(null, '', '#');
        addEventListener('hashchange', () => resolve(), { once: true });
        location.hash = to;
      }),
    hash,
  );
  await settled(page);
}

/** The values in the address, once it has caught up with `holds`. */
function address(page, holds) {
  return until(async () => {
    const values = Object.fromEntries(
      new URLSearchParams(await page.evaluate(() => location.hash.slice(1))),
    );
    return holds(values) && values;
  });
}

async function middleOf(page) {
  const { x, y, width, height } = await (await page.$('.map')).boundingBox();
  return [x + width / 2, y + height / 2];
}

const press = (page, text) => page.locator(`::-p-aria(${text})`).click();
const texts = (page, selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));

async function assertReadouts(page, save, tiles) {
  for (const tile of tiles) {
    await page.evaluate((pin) => void (location.hash = `pin=${pin}`), tile);
    await until(async () => (await texts(page, '.pinned h2'))[0] === `Tile ${tile}`);
    assert.deepEqual(await pinnedReadout(page), readoutOfCommand(folder, save, tile));
  }
}

/** The colour that a PNG file has at a pixel. */
function colorIn(page, png, x, y) {
  return page.evaluate(
    async (base64, ...at) => {
      const context = new OffscreenCanvas(1, 1).getContext('2d');
      const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
      context.drawImage(image, -at[0], -at[1]);
      return Array.from(context.getImageData(0, 0, 1, 1).data);
    },
    Buffer.from(png).toString('base64'),
    x,
    y,
  );
}

const colorOnScreen = async (page, x, y) =>
  colorIn(
    page,
    await page.screenshot({ clip: { x, y, width: 1, height: 1 }, captureBeyondViewport: false }),
    0,
    0,
  );

test('the readout is what `inspect --tile` prints, on every piece and kind of ground', async (t) => {
  const { page } = await open(t, ['edited.sov']);
  run('export edited.sov --for csv -o tables');
  const rows = (name) =>
    readFileSync(join(folder, 'tables', name), 'utf8')
      .trim()
      .split('\r\n')
      .slice(1);
  const kinds = new Map(
    rows('features.csv').map((row) => [row.split(',')[0], row.split(',').slice(3, 5).join()]),
  );
  assert.ok(['river', 'lake', 'sea', 'capital'].every((kind) => kinds.has(kind)));
  const scattered = Array.from(
    { length: 25 },
    (_, at) => `${(at * 251) % WIDTH},${(at * 163 + 9) % HEIGHT}`,
  );
  const corners = ['0,0', '511,511', '512,511', '511,512', `${WIDTH - 1},${HEIGHT - 1}`];
  await assertReadouts(page, 'edited.sov', [...corners, ...kinds.values(), ...scattered]);
});

test('the readout is the same for odd values, a hole and a cut file', async (t) => {
  const odd = [
    NaN,
    -0,
    -1.5,
    Infinity,
    1e-40,
    1e-4,
    9.9e-5,
    1e16,
    3e15,
    2 ** -96,
    2 ** 87,
    511 / 512,
    1,
    0,
  ];
  const values = harmed('odd.sov', (bytes, start) => {
    odd.forEach((value, x) => bytes.writeFloatLE(value, start + 4 * (150 * 30 + 3 * x)));
    bytes[start + 12 * 150 * 90 + 150 * 30] = 200;
  });
  const hole = harmed('hole.sov', (bytes) => void bytes.fill(0, 16_384, 32_768));
  const cut = harmed('cut.sov', (bytes, start) => bytes.subarray(0, start + 12.5 * 150 * 90));
  const column = ['5,0', '5,20', '5,35', '75,44', '75,45', '149,89'];
  for (const [save, tiles] of [
    [values, odd.map((_, x) => `${3 * x},30`)],
    [hole, column],
    [cut, column],
  ]) {
    await assertReadouts((await open(t, [save])).page, save, tiles);
  }
});

test('it opens in Firefox, and from a server that names another encoding', async (t) => {
  const server = await serve(siteOf('classic.sov'), {
    'content-type': 'text/javascript; charset=utf-8',
  });
  const pages = await serve(siteOf('classic.sov'));
  t.after(() => [server, pages].forEach((it) => it.close()));
  const html = readFileSync(join(siteOf('classic.sov'), 'index.html'), 'utf8');
  writeFileSync(
    join(siteOf('classic.sov'), 'based.html'),
    html.replace('<head>', `<head><base href="${server.url}/">`),
  );
  const onDisk = pathToFileURL(join(siteOf('classic.sov'), 'index.html')).href;
  for (const [url, browser] of [
    [onDisk, 'firefox'],
    [`${pages.url}/based.html`, 'chromium'],
  ]) {
    const page = await openPage(t, `${url}#pin=70,40`, browser);
    await settled(page);
    assert.deepEqual(await pinnedReadout(page), readoutOfCommand(folder, 'classic.sov', '70,40'));
  }
});

test('every view has a key, and shows a tile in the colour that `render` gives it', async (t) => {
  const { page } = await open(t, ['edited.sov']);
  const views = await page.$$eval('.panel:not([hidden]) [type=radio]', (all) =>
    all.map((it) => it.value),
  );
  assert.deepEqual(
    [views.length, await page.$eval('[type=radio]:checked', (it) => it.value)],
    [17, 'atlas'],
  );
  for (const view of views) {
    await goTo(page, `view=${view}&overlays=&at=303,258&zoom=12`);
    assert.ok((await texts(page, '.key li')).length > 0, view);
    if (view === 'atlas') continue;
    run(`render edited.sov --view ${view} -o view.png`);
    const rendered = await colorIn(page, readFileSync(join(folder, 'view.png')), 303, 258);
    assert.deepEqual(await colorOnScreen(page, ...(await middleOf(page))), rendered, view);
  }
});

test('each overlay goes on and off', async (t) => {
  const { page } = await open(t, ['world.sov'], { hash: '#overlays=' });
  const picture = async () => Buffer.from(await (await page.$('.map')).screenshot());
  const bare = await picture();
  for (const overlay of ['borders', 'labels', 'resources', 'points', 'grid']) {
    for (const isOn of [true, false]) {
      await page.click(`[type=checkbox][value=${overlay}]`);
      await settled(page);
      assert.equal(bare.equals(await picture()), !isOn, overlay);
    }
  }
});

test('the mouse points, pins, drags and zooms, and the address brings all that back', async (t) => {
  const { page, asked } = await open(t, ['world.sov'], { hash: '#view=biome&at=100,100&zoom=10' });
  const [x, y] = await middleOf(page);
  await page.mouse.move(x + 50, y);
  assert.deepEqual(
    await readout(page, 'hovered'),
    readoutOfCommand(folder, 'world.sov', '105,100'),
  );
  assert.deepEqual(
    asked.filter((url) => /-0-(1-\d|\d-1)\./.test(url)),
    [],
    'pieces out of sight',
  );
  await page.mouse.click(x + 50, y);
  await page.mouse.down();
  await page.mouse.move(x - 150, y - 100, { steps: 4 });
  await address(page, ({ at, pin }) => at === '120,110' && pin === '105,100');
  await page.mouse.up();
  await page.mouse.wheel({ deltaY: -220 });
  const { at } = await address(page, ({ zoom }) => zoom === '20');
  await settled(page);
  await page.mouse.move(x - 150, y - 100);
  assert.equal((await readout(page, 'pinned'))[0][1], '105,100');
  assert.equal(
    await page.$eval('.hovered', (it) => it.hidden),
    true,
    'the pin stays under the pointer',
  );

  const { page: other } = await open(t, ['world.sov'], {
    hash: await page.evaluate(() => location.hash),
  });
  assert.equal((await pinnedReadout(other))[0][1], '105,100');
  await other.keyboard.press(']');
  await address(other, (it) => it.view === 'resource' && it.at === at && it.zoom === '20');
});

test('an address that comes just as the page would write its own is followed', async (t) => {
  const { page } = await open(t, ['classic.sov']);
  await page.evaluate(() => {
    const overtake = () => {
      history.replaceState(null, '', '#pin=2,2');
      // As on a busy page, the event comes late.
      setTimeout(() => dispatchEvent(new Event('hashchange')), 600);
    };
    addEventListener('hashchange', overtake, { once: true });
    location.hash = 'pin=1,1';
  });
  await address(page, ({ view, pin }) => view && pin === '2,2');
});

test('keys alone move, zoom, pin, search and change panels', async (t) => {
  const { page } = await open(t, ['world.sov'], { hash: '#at=100,100&zoom=10' });
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await keys('ArrowRight');
  await page.keyboard.down('Shift');
  await keys('ArrowDown');
  await page.keyboard.up('Shift');
  await keys('Enter', '+');
  await address(page, ({ at, pin, zoom }) => at === '112,101' && pin === at && zoom === '20');
  await keys('Escape', '0');
  await address(page, ({ at, pin }) => !at && !pin);
  await page.keyboard.type('/603,0');
  assert.deepEqual(await texts(page, '.search p'), ['The map runs from 0,0 to 602,529.']);
  await keys('Escape');
  await page.keyboard.type('/40, 50\n');
  await address(page, ({ at, pin }) => at === '40,50' && pin === at);
  while (!(await page.evaluate(() => document.activeElement.role === 'tab'))) await keys('Tab');
  await keys('ArrowRight', 'Tab', 'Enter');
  await page.waitForSelector('.panel .figures', { visible: true });
});

test('a name is found without its accents, stays text, and has its figures', async (t) => {
  const { page } = await open(t, ['edited.sov']);
  await search(page, '>LEG');
  const row = await page.waitForSelector('.row[aria-expanded=true]', { visible: true });
  assert.equal(await row.$eval('bdi', (it) => it.textContent), MARKUP);
  run('export edited.sov --for csv -o figures');
  const first = readFileSync(join(folder, 'figures/nations.csv'), 'utf8')
    .split('\r\n')[1]
    .split(',');
  const figures = await texts(page, '.row[aria-expanded=true] + table tr');
  assert.ok(figures.includes(`tiles${Number(first[4]).toLocaleString('en')}`), figures.join());
  await assertReadouts(page, 'edited.sov', [`${first[6]},${first[7]}`]);
  assert.deepEqual(await texts(page, '.pinned footer bdi'), [MARKUP]);
  assert.equal(await page.$('img'), null);
});

test('every edit that can be clicked out is one that `sov edit` takes', async (t) => {
  const { page } = await open(t, ['edited.sov'], { hash: '#at=300,260&zoom=20' });
  await press(page, 'Edit');
  const [[x, y], written] = [await middleOf(page), []];
  for (const kind of await texts(page, '.panel > .field option')) {
    await page.select('.panel > .field select', kind);
    for (const shape of await page.$$('.panel:not([hidden]) [type=radio]')) {
      await shape.click();
      await page.$eval('.buttons :last-child', (clear) => clear.click());
      for (const [right, down] of [
        [0, 0],
        [100, 0],
        [100, 60],
      ])
        await page.mouse.click(x + right, y + down);
      written.push(await page.$eval('textarea', (it) => it.value));
    }
  }
  assert.equal(
    written[1],
    '[[edit]]\ndo = "land"\npath = [[300, 260], [305, 260], [305, 263]]\nwidth = 30\n',
  );
  assert.equal(new Set(written).size, 24);
  for (const text of written) {
    writeFileSync(join(folder, 'clicked.toml'), text);
    run('edit edited.sov clicked.toml -o clicked.sov --force');
  }
  await press(page, 'Copy');
  await until(async () => (await texts(page, '.message'))[0] === 'Copied the edit.');
  await page.focus('.search input');
  await page.keyboard.press('v', { commands: ['Paste'] });
  assert.match(
    await page.$eval('.search input', (it) => it.value),
    /do = "nation" capital = \[305, 263]/,
  );
});

test('a damaged save opens on its findings, and one leads to its tiles', async (t) => {
  const save = harmed(
    'nan.sov',
    (bytes, start) => void bytes.writeFloatLE(NaN, start + 4 * (150 * 160 + 20)),
  );
  const { page } = await open(t, [save]);
  const messages = findingsOfCommand(join(folder, save)).map(({ message }) => message);
  assert.deepEqual(await texts(page, '.panel:not([hidden]) .finding > :nth-child(2)'), messages);
  await page.click('button.finding');
  await address(page, ({ view, at }) => view === 'raw-temperature' && at === '20,70');
  await settled(page);
  assert.deepEqual((await pinnedReadout(page))[3], ['temperature', 'NaN']);
  assert.deepEqual(await colorOnScreen(page, ...(await middleOf(page))), [255, 0, 255, 255]);
});

test('two saves have a swipe, lit tiles, both readouts and their differences', async (t) => {
  const { page } = await open(t, ['world.sov', 'edited.sov']);
  const lines = await texts(page, '.panel:not([hidden]) .row');
  const printed = spawnSync(process.env.SOV, ['diff', 'world.sov', 'edited.sov', '--all'], {
    cwd: folder,
    encoding: 'utf8',
  }).stdout;
  const differences = printed
    .split('\n')
    .filter((line) => line.startsWith('  '))
    .map((line) => line.trim());
  assert.ok(differences.length > 3);
  assert.deepEqual(lines.slice(-differences.length), differences);
  await page.click('.section button');
  const place = await address(page, ({ at }) => at);
  assert.ok(Math.hypot(place.at.split(',')[0] - 300, place.at.split(',')[1] - 260) < 40, place.at);

  const [x, y] = await middleOf(page);
  const colorAt = async (hash) => {
    await goTo(page, `view=raw-elevation&zoom=12&${hash}`);
    return colorOnScreen(page, x, y);
  };
  for (const [save, swipe] of [
    ['world.sov', 1],
    ['edited.sov', 0],
  ]) {
    run(`render ${save} --view raw-elevation -o view.png`);
    const rendered = await colorIn(page, readFileSync(join(folder, 'view.png')), 300, 260);
    assert.deepEqual(await colorAt(`at=300,260&overlays=&swipe=${swipe}`), rendered);
  }
  const [lit, dimmed] = [
    await colorAt('at=300,260&overlays=changes'),
    await colorAt('at=9,9&overlays=changes'),
  ];
  assert.deepEqual([lit[0] > lit[2], dimmed[0] > dimmed[2]], [true, false]);

  await goTo(page, 'pin=300,260&swipe=0.5');
  const [before, after] = ['world.sov', 'edited.sov'].map((it) =>
    readoutOfCommand(folder, it, '300,260'),
  );
  assert.deepEqual(
    (await pinnedReadout(page)).slice(1),
    before.map((row, at) => [...row, after[at][1]]).slice(1),
  );
  await page.mouse.move(x, 30);
  await page.mouse.down();
  await page.mouse.move(x * 1.5, 30);
  await page.mouse.up();
  await page.focus('[role=slider]');
  await page.keyboard.press('ArrowLeft');
  await address(page, ({ swipe }) => swipe === '0.7');
});

test('on a phone, it fits, two fingers zoom, and a tap pins', async (t) => {
  const viewport = {
    width: 360,
    height: 700,
    hasTouch: true,
    isMobile: true,
    deviceScaleFactor: 2,
  };
  const { page } = await open(t, ['world.sov'], { viewport, hash: '#at=100,100&zoom=5' });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const [x, y] = await middleOf(page);
  const fingers = [
    await page.touchscreen.touchStart(x - 40, y),
    await page.touchscreen.touchStart(x + 40, y),
  ];
  await fingers[0].move(x - 80, y);
  await fingers[1].move(x + 80, y);
  for (const finger of fingers) await finger.end();
  await address(page, ({ at, zoom }) => at === '100,100' && zoom === '10');
  await page.touchscreen.tap(x + 30, y - 20);
  assert.deepEqual(await pinnedReadout(page), readoutOfCommand(folder, 'world.sov', '103,98'));
});

test('a card moves aside from its tile, on a desktop and on a phone', async (t) => {
  const phone = { width: 375, height: 667, hasTouch: true, isMobile: true };
  for (const [viewport, x, y] of [
    [undefined, 100, 100],
    [phone, 180, 580],
    [{ ...phone, width: 667, height: 375 }, 160, 180],
  ]) {
    const { page } = await open(t, ['world.sov'], { viewport, hash: '#at=300,260&zoom=10' });
    await (viewport ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
    await pinnedReadout(page);
    const isOnMap = (...at) => document.elementFromPoint(...at).matches('.map *');
    assert.ok(await page.evaluate(isOnMap, x, y));
    await press(page, 'Edit');
    await page.waitForSelector('.pinned', { hidden: true });
  }
});

test('a zoom without a place is about the pin, or else the middle', async (t) => {
  const { page } = await open(t, ['classic.sov']);
  for (const [hash, middle] of [
    ['pin=20,30&zoom=30', '20,30'],
    ['zoom=30', '74.5,44.5'],
  ]) {
    await goTo(page, hash);
    await address(page, ({ at, zoom }) => at === middle && zoom === '30');
  }
});

test('a map that is thinner than a pixel shows', async (t) => {
  run('generate --seed 4 --size 3000x1 -o thin.sov');
  const { page } = await open(t, ['thin.sov'], { hash: '#view=biome' });
  const [x, y] = await middleOf(page);
  assert.notDeepEqual(await colorOnScreen(page, x, y), await colorOnScreen(page, x, y + 50));
});

test('saves of different sizes give both, and say which has a tile', async (t) => {
  run('generate --seed 7 --size 90x150 -o tall.sov');
  const { page } = await open(t, ['classic.sov', 'tall.sov'], { hash: '#pin=120,20' });
  assert.match((await texts(page, '.heading p'))[0], /150 × 90 → 90 × 150$/);
  const [, biome] = readoutOfCommand(folder, 'classic.sov', '120,20');
  assert.deepEqual((await pinnedReadout(page))[1], [...biome, 'off the map']);
  await goTo(page, 'pin=120,120');
  assert.deepEqual(await texts(page, '.pinned p'), ['It is off both maps.']);
});

test('a tile keeps its nation when another of its layers is lost', async (t) => {
  const bytes = readFileSync(join(folder, 'world.sov'));
  const early = Math.floor(bytes.length / 10);
  writeFileSync(join(folder, 'torn.sov'), bytes.fill(1, early, early + 64));
  run('export world.sov --for csv -o capitals');
  const nation = readFileSync(join(folder, 'capitals/nations.csv'), 'utf8')
    .split('\r\n')
    .slice(1, -1)
    .map((row) => row.split(','))
    .map((row) => ({ name: row[1], tile: `${row[6]},${row[7]}` }))
    .find(({ tile }) => /lost/.test(readoutOfCommand(folder, 'torn.sov', tile).join()));
  const { page } = await open(t, ['torn.sov']);
  await assertReadouts(page, 'torn.sov', [nation.tile]);
  assert.deepEqual(await texts(page, '.pinned footer bdi'), [nation.name]);
});

test('a browser that has kept the files of one export shows only the next', async (t) => {
  run('export edited.sov --for web -o hosted');
  const server = await serve(join(folder, 'hosted'), { 'cache-control': 'max-age=600' });
  t.after(server.close);
  const page = await openPage(t, `${server.url}/index.html#pin=70,40`);
  await settled(page);
  run('export classic.sov --for web -o hosted --force');
  await page.reload();
  await settled(page);
  assert.deepEqual(await pinnedReadout(page), readoutOfCommand(folder, 'classic.sov', '70,40'));
  const { page: fresh } = await open(t, ['classic.sov']);
  const color = await colorOnScreen(fresh, 700, 500);
  assert.deepEqual(await colorOnScreen(page, 700, 500), color);
});

test('a folder without its data says so', async (t) => {
  run('export classic.sov --for web -o partial');
  rmSync(join(folder, 'partial/data'), { recursive: true });
  const page = await openPage(t, pathToFileURL(join(folder, 'partial/index.html')).href);
  await page.waitForSelector('[role=alert]::-p-text(needs its whole folder)');
});
