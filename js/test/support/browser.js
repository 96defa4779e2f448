// Headless Chromium, and a server on loopback for it.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { after, before } from 'node:test';
import { chromium } from 'playwright-core';
import { findChromium, packageFolder } from '../../scripts/tools.js';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.wasm': 'application/wasm',
};

/** A page with the package as `sov`, and the game's side as `game`. It has no bundler. */
const BARE_PAGE = `<!doctype html><link rel="icon" href="data:,"><body><script type="module">
  import * as sov from '/dist/index.js';
  import * as game from '/test/support/game.js';
  Object.assign(globalThis, { sov, game });
</script>`;

/** Serves a folder until `close` is called. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const body = await (pathname === '/bare.html'
      ? BARE_PAGE
      : readFile(join(folder, pathname)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? '' });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/** Options for Playwright, which passes `--no-sandbox` unless it is told otherwise. */
export function launchOptions() {
  return {
    executablePath: findChromium(),
    chromiumSandbox: process.getuid?.() !== 0,
    args: ['--disable-gpu', '--disable-quic', '--js-flags=--expose-gc'],
  };
}

/**
 * Starts a browser for this file's tests. The call that it returns opens a page with empty storage,
 * and fails the test if that page throws.
 */
export function useBrowser() {
  let browser, server;
  before(async () => {
    [browser, server] = await Promise.all([chromium.launch(launchOptions()), serve(packageFolder)]);
  });
  after(async () => {
    await browser?.close();
    server?.close();
  });
  return async (t, url = `${server.url}/bare.html`) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 860 } });
    const [page, errors] = [await context.newPage(), []];
    page.on('pageerror', (error) => errors.push(error));
    t.after(async () => {
      await context.close();
      if (errors.length > 0) throw errors[0];
    });
    await page.goto(url);
    return page;
  };
}

/** Lets the page's origin store only so many bytes, or as usual if none is given. */
export async function limitStorage(page, quotaSize) {
  const session = await page.context().newCDPSession(page);
  const { origin } = new URL(page.url());
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });
}

/** The bytes of the download that `cause` sets off. */
export async function downloaded(page, cause) {
  const [download] = await Promise.all([page.waitForEvent('download'), cause()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
