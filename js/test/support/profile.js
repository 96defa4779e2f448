// Profiles that a real browser writes, and what `sov` takes out of them.

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { launch, serve } from '../../scripts/browsers.js';
import { packageFolder } from '../../scripts/tools.js';
import { scratch } from './machine.js';

/** Runs `play` in a browser with a new profile. Its `visit` opens a page on a new origin. */
export async function writeProfile(play, browserName = 'chromium', args = []) {
  const [folder, servers] = [scratch(), []];
  const browser = await launch(browserName, folder, args);
  async function visit() {
    const [server, page] = [await serve(packageFolder), await browser.newPage()];
    servers.push(server);
    await page.goto(`${server.url}/bare.html`);
    return Object.assign(page, { origin: server.url });
  }
  try {
    await play(visit, folder);
  } finally {
    await browser.close();
    for (const server of servers) server.close();
  }
  return folder;
}

/** Stores a file as the game's own module does, and gives the record's id. */
export async function put(page, path, id) {
  const input = await page.evaluateHandle(() =>
    Object.assign(document.createElement('input'), { type: 'file' }),
  );
  await input.uploadFile(path);
  const store = async ({ files }, key) => {
    const blob = await files[0].arrayBuffer();
    const json = new Uint8Array(blob, 4, new DataView(blob).getUint32(0, true));
    const header = JSON.parse(new TextDecoder().decode(json));
    const { name, seed, createdAt, formatVersion } = header;
    const meta = { id: key ?? header.id, name, seed, createdAt, formatVersion };
    return game.inDatabase((saves) => saves.put({ id: meta.id, blob, meta }));
  };
  return page.evaluate(store, input, id);
}

/** Deleting a database makes Chromium move its log into a table. */
export function compact(page) {
  return page.evaluate(async () => {
    const opening = indexedDB.open('other');
    await new Promise((resolve) => opening.addEventListener('success', resolve));
    opening.result.close();
    const deleting = indexedDB.deleteDatabase('other');
    await new Promise((resolve) => deleting.addEventListener('success', resolve));
  });
}

/** The paths of a folder's files, from that folder. */
export function filesIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => statSync(join(folder, name)).isFile()).toSorted();
}

export function contentsOf(folder) {
  return Object.fromEntries(filesIn(folder).map((it) => [it, readFileSync(join(folder, it))]));
}

/** A copy of a profile's stores. */
export function copyOf(profile) {
  const copy = scratch();
  for (const name of ['IndexedDB', 'Local Storage']) {
    cpSync(join(profile, 'Default', name), join(copy, name), { recursive: true });
  }
  return copy;
}

/** The first file whose path matches and which holds `text`. */
export function find(folder, pattern, text = '') {
  const paths = filesIn(folder).map((name) => join(folder, name));
  const path = paths.find((it) => pattern.test(it) && readFileSync(it).includes(text));
  if (!path) throw new Error(`no file matches ${pattern} and holds ${text}`);
  return path;
}

export function run(...args) {
  const { status, stdout, stderr } = spawnSync(process.env.SOV, args, { encoding: 'utf8' });
  return { status, stdout, said: stdout + stderr };
}

/** Extracts into a new folder. `errors` has `<file> <code>` for each. */
export function extract(profile, ...flags) {
  const folder = join(scratch(), 'a/b/out');
  const outcome = run('extract', profile, '--json', '-o', folder, ...flags);
  const report = JSON.parse(outcome.stdout || '{}');
  const errors = Object.values(report)
    .flat()
    .flatMap(({ path, key, findings }) =>
      findings
        .filter(({ severity }) => severity === 'error')
        .map(({ code }) => `${key ?? basename(path)} ${code}`),
    );
  return { ...outcome, folder, errors, files: contentsOf(folder) };
}
