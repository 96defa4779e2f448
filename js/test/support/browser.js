// Headless Chromium and Firefox, and a server on loopback for them.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, serve } from '../../scripts/browsers.js';
import { BROWSERS, packageFolder } from '../../scripts/tools.js';
import { scratch } from './machine.js';

const started = new Map();

/** Starts a browser or the server at its first use in this file. */
function once(name, start) {
  if (!started.has(name)) started.set(name, start());
  return started.get(name);
}

after(() => Promise.all(Array.from(started.values(), async (it) => (await it).close())));

const downloadFolders = new WeakMap();

/** Opens a page with empty storage, and fails the test if that page throws. */
export async function openPage(t, url, browserName = 'chromium') {
  const browser = await once(browserName, () => launch(browserName));
  const downloadPath = scratch();
  const context = await browser.createBrowserContext(
    browserName === 'chromium' ? { downloadBehavior: { policy: 'allow', downloadPath } } : {},
  );
  downloadFolders.set(context, downloadPath);
  t.after(() => context.close());
  url ??= `${(await once('server', () => serve(packageFolder))).url}/bare.html`;
  return openIn(t, context, url);
}

/** Opens the same address in another tab, which shares the page's storage and hides it. */
export async function openTab(t, page) {
  const tab = await openIn(t, page.browserContext(), page.url());
  await tab.bringToFront();
  return tab;
}

async function openIn(t, context, url) {
  const [page, errors] = [await context.newPage(), []];
  page.on('pageerror', (error) => errors.push(error));
  t.after(() => {
    if (errors.length > 0) throw errors[0];
  });
  await page.goto(url);
  return page;
}

/** Runs a test in each browser, with a page that has empty storage. */
export function testInBoth(name, body) {
  for (const browser of Object.keys(BROWSERS)) {
    test(`${name} (${browser})`, async (t) => body(await openPage(t, undefined, browser), t));
  }
}

/** Asks until the answer is truthy, and gives it. */
export async function until(ask) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(15)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`never came true: ${ask}`);
}

/** What a page has put in its body. */
export function bodyText(page) {
  return until(() => page.evaluate(() => document.body.textContent.trim()));
}

/** Lets the page's origin store only so many bytes. */
export async function limitStorage(page, quotaSize) {
  const session = await page.createCDPSession();
  const { origin } = new URL(page.url());
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });
}

/** The first save that the page downloads. */
export async function downloaded(page) {
  const folder = downloadFolders.get(page.browserContext());
  const name = await until(() => readdirSync(folder).find((it) => it.endsWith('.sov')));
  return { name, bytes: readFileSync(join(folder, name)) };
}
