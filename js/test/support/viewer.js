// Working the viewer as its user does.

import { sov } from './machine.js';

/** Waits until the map is at rest, with all that is in sight loaded and drawn. */
export async function settled(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.waitForSelector('.map[aria-busy=false]');
}

/** Types into the search box, and takes its first answer. */
export async function search(page, text) {
  await page.focus('.search input');
  await page.keyboard.sendCharacter(text);
  await page.keyboard.press('Enter');
}

/** A readout as rows of cells, with the tile's position first. */
export async function readout(page, kind) {
  const card = await page.waitForSelector(`.readout.${kind}[aria-busy=false]:not([hidden])`);
  return card.evaluate((root) => [
    root.querySelector('h2').textContent.toLowerCase().split(' '),
    ...Array.from(root.querySelector('tbody').rows, (row) =>
      Array.from(row.cells, (cell) => cell.textContent),
    ),
  ]);
}

export const pinnedReadout = (page) => readout(page, 'pinned');

/** What `sov inspect --tile` prints, in the same form. */
export function readoutOfCommand(folder, save, tile) {
  const lines = sov(folder, 'inspect', save, '--tile', tile).trimEnd().split('\n');
  return lines.map((line) => [line.slice(0, 12).trim(), line.slice(13)]);
}
