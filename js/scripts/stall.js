// For `make bench`: prints the longest stall of a page in Chromium while it generates, saves, loads
// and autosaves the default world, or with `copy`, the time to copy its layers once. Both are
// medians in milliseconds. With `all`, it prints each job's figure.

import { launch, serve } from './browsers.js';
import { packageFolder } from './tools.js';

const RUNS = 5;
const [wanted = 'stall', browserName = 'chromium'] = process.argv.slice(2);

async function measure(runs, onlyCopy) {
  /** The longest gap between the page's tasks while `work` runs. */
  async function longestStall(work) {
    let [last, longest] = [performance.now(), 0];
    const note = () => {
      const now = performance.now();
      [last, longest] = [now, Math.max(longest, now - last)];
    };
    const timer = setInterval(note, 1);
    await work();
    note();
    clearInterval(timer);
    return longest;
  }

  const world = await sov.generate(42);
  const { worldMap, seed, strategicPoints } = world;
  const jobs = { copy: () => game.LAYERS.map((layer) => worldMap[layer].slice()) };
  if (!onlyCopy) {
    const autosave = sov.startAutosave(() => world, { interval: Infinity });
    jobs.generate = () => sov.generate(42);
    jobs.autosave = () => (worldMap.ownership[0]++, autosave.saveNow());
    for (const formatVersion of [1, 2]) {
      const store = sov.browserStore({ formatVersion });
      let id;
      jobs[`save ${formatVersion}`] = async () => {
        ({ id } = await store.saveGame(worldMap, seed, strategicPoints));
      };
      jobs[`load ${formatVersion}`] = () => store.listSaves().then(() => store.loadGame(id));
      jobs[`delete ${formatVersion}`] = () => store.deleteSave(id);
    }
  }
  const times = Object.fromEntries(Object.keys(jobs).map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const [name, work] of Object.entries(jobs)) times[name].push(await longestStall(work));
  }
  const median = ([name, all]) => [name, all.toSorted((a, b) => a - b)[runs >> 1]];
  return Object.fromEntries(Object.entries(times).map(median));
}

const [server, browser] = await Promise.all([serve(packageFolder), launch(browserName)]);
try {
  const page = await browser.newPage();
  await page.goto(`${server.url}/bare.html`);
  const { copy, ...stalls } = await page.evaluate(measure, RUNS, wanted === 'copy');
  console.log(
    { copy, stall: Math.max(...Object.values(stalls)), all: { copy, ...stalls } }[wanted],
  );
} finally {
  await browser.close();
  server.close();
}
