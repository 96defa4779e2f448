// Headless browsers that stay off the network, and a server on loopback, for tests and benchmarks.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import * as puppeteer from 'puppeteer-core';
import { findBrowser } from './tools.js';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.wasm': 'application/wasm',
};

/** A page with the package as `sov`, and the game's side as `game`. It has no bundler. */
const BARE_PAGE = `<!doctype html><link rel="icon" href="data:,"><body><script type="module">
  import * as saves from '/dist/index.js';
  import { loadItems } from '/dist/items.js';
  import { loadState } from '/dist/state.js';
  import * as game from '/test/support/game.js';
  Object.assign(globalThis, { sov: { ...saves, loadItems, loadState }, game });
</script>`;

/** Serves a folder, with these headers, until `close` is called. */
export async function serve(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const body = await (pathname === '/bare.html'
      ? BARE_PAGE
      : readFile(join(folder, pathname)).catch(() => undefined));
    const type = TYPES[extname(pathname)] ?? '';
    response.writeHead(body ? 200 : 404, { 'content-type': type, ...headers });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

const OPTIONS = {
  chromium: {
    browser: 'chrome',
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      // Chromium does not start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  },
  firefox: {
    browser: 'firefox',
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'dom.push.connection.enabled': false,
      // Answers the question about persistent storage with a yes.
      'dom.storageManager.prompt.testing': true,
      'dom.storageManager.prompt.testing.allow': true,
    },
  },
};

/** Starts `chromium` or `firefox`, on a new profile unless one is given, with any `flags`. */
export function launch(name, userDataDir, flags = []) {
  const defaultViewport = { width: 1280, height: 860 };
  const executablePath = findBrowser(name);
  const args = [...(OPTIONS[name].args ?? []), ...flags];
  return puppeteer.launch({ ...OPTIONS[name], args, executablePath, userDataDir, defaultViewport });
}
