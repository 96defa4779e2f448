// Times one job of the package on the default world, for `make bench`, and prints its median in
// milliseconds.

import { modules } from '../dist/assets.js';
import { decode, encode, generate } from '../dist/index.js';
import { hold } from '../dist/jobs/files.js';
import { snapshotOf } from '../dist/model/snapshot.js';
import { instantiate } from '../dist/wasm/saves.js';

const RUNS = 5;
const [job, side = '2000'] = process.argv.slice(2);
const make = () => generate(42, { map: { width: Number(side), height: Number(side) } });

/** Each prepares, and returns the work to time. */
const JOBS = {
  generate: () => make,
  async encode() {
    const save = await make();
    return () => encode(save, { formatVersion: 2 });
  },
  async decode() {
    const bytes = await encode(await make(), { formatVersion: 2 });
    return () => decode(bytes);
  },
  /** What an autosave's worker does up to the write, after 200×200 tiles have changed hands. */
  async delta() {
    const [save, module] = [await make(), await instantiate(await modules.saves.compiled())];
    const capture = () => {
      const snapshot = snapshotOf({ ...save, meta: { ...save.meta, formatVersion: 2 } }, false);
      return hold(module, snapshot, snapshot.fields);
    };
    const base = capture().intoBase('{"kind":"save","id":"base"}');
    const { width, ownership } = save.worldMap;
    for (let y = 700; y < 900; y++) ownership.fill(3, y * width + 700, y * width + 900);
    return () => {
      const held = capture();
      held.encodeOn(base);
      held.free();
    };
  },
};

const work = await JOBS[job]();
const times = [];
while (times.length < RUNS) {
  const start = performance.now();
  await work();
  times.push(performance.now() - start);
}
console.log(times.toSorted((a, b) => a - b)[RUNS >> 1]);
