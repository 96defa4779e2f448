// Times one job of the package, for `make bench`, and prints its median in milliseconds.
// Usage: time.js JOB [SIDE [SEED]]

import { readFile } from 'node:fs/promises';
import { modules } from '../dist/assets.js';
import { decode, edit, encode, generate, render, validate } from '../dist/index.js';
import { hold } from '../dist/jobs/files.js';
import { snapshotOf } from '../dist/model/snapshot.js';
import { instantiate } from '../dist/wasm/saves.js';

const RUNS = 5;
/** Slow work stops repeating once it has taken this many milliseconds. */
const PATIENCE = 5000;
const [job, side = '2000', seed = '42'] = process.argv.slice(2);
const map = { width: Number(side), height: Number(side) };
const make = (preset = 'classic') => generate(seed, { preset, map });

/** The job of calling `work` on a file of the classic world. */
const onFile = (formatVersion, work) => async () => {
  const bytes = await encode(await make(), { formatVersion });
  return () => work(bytes);
};

/** Each prepares, and returns the work to time. */
const JOBS = {
  generate: () => make,
  'generate, earthlike': () => () => make('earthlike'),
  'load version 1': onFile(1, decode),
  'load version 2': onFile(2, decode),
  validate: onFile(1, validate),
  async 'encode version 2'() {
    const save = await make();
    return () => encode(save, { formatVersion: 2 });
  },
  async edit() {
    const [save, edits] = [await make('earthlike'), await readFile('ten.toml', 'utf8')];
    return () => edit(save, edits);
  },
  async 'render, relief'() {
    const save = await make('earthlike');
    return () => render(save, 'relief');
  },
  /** What an autosave's worker does up to the write, after a hundredth of the map has changed hands. */
  async 'autosave delta'() {
    const [save, module] = [await make(), await instantiate(await modules.saves.compiled())];
    const capture = () => {
      const snapshot = snapshotOf({ ...save, meta: { ...save.meta, formatVersion: 2 } }, false);
      return hold(module, snapshot, snapshot.fields);
    };
    const base = capture().intoBase('{"kind":"save","id":"base"}');
    const { width, ownership } = save.worldMap;
    const [from, to] = [0.35, 0.45].map((share) => Math.round(share * width));
    for (let y = from; y < to; y++) ownership.fill(3, y * width + from, y * width + to);
    return () => {
      const held = capture();
      held.encodeOn(base);
      held.free();
    };
  },
};

const work = await JOBS[job]();
const times = [];
while (times.length < RUNS && times.reduce((sum, time) => sum + time, 0) < PATIENCE) {
  const start = performance.now();
  await work();
  times.push(performance.now() - start);
}
console.log(times.toSorted((a, b) => a - b)[times.length >> 1]);
