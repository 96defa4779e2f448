// Tabs whose copies of localStorage lag behind each other in every way, in a seeded simulation.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadState } from 'sov-save/state';

/** One tab's copy: the writes that it has heard of, under those of its own that have not landed. */
globalThis.Storage = class {
  #landed;
  #heard = 0;
  #sent = [];

  /** `landed` is the browser's list of all writes, in the order in which it took them. */
  constructor(landed) {
    this.#landed = landed;
    this.hear(Infinity);
  }

  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    this.#sent.push({ key, value, hasLanded: false });
    this.#apply({ key, value });
  }

  removeItem(key) {
    this.setItem(key, null);
  }

  land(count) {
    for (const write of this.#sent.filter((it) => !it.hasLanded).slice(0, count)) {
      this.#landed.push(Object.assign(write, { hasLanded: true }));
    }
  }

  hear(count) {
    for (const write of this.#landed.slice(this.#heard, this.#heard + count)) {
      this.#heard++;
      if (write === this.#sent[0]) this.#sent.shift();
      if (!this.#sent.some(({ key }) => key === write.key)) this.#apply(write);
    }
  }

  #apply({ key, value }) {
    if (value === null) delete this[key];
    else this[key] = value;
  }
};

/** Three tabs play, and close with no time to hear of each other. Gives what a later visit finds. */
async function afterPlay(seed, turn) {
  const pick = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const landed = [];
  const storages = [0, 1, 2].map(() => new Storage(landed));
  const states = [];
  for (let step = 0; step < 60; step++) {
    const tab = pick(3);
    states[tab] ??= await loadState({ storage: storages[tab], onError: assert.ifError });
    turn(states[tab], tab, step, storages);
    states[tab].save();
    for (let move = 0; move < 3; move++) {
      storages[pick(3)].land(pick(9));
      storages[pick(3)].hear(pick(25));
    }
  }
  for (const first of [pick(3), 0, 1, 2]) storages[first].land(Infinity);
  return (await loadState({ storage: new Storage(landed) })).toJSON().flags.i;
}

test('however writes cross, a later visit finds every edit of every tab', async () => {
  for (let seed = 1; seed <= 60; seed++) {
    const expected = {};
    const found = await afterPlay(seed, (state, tab, step) => {
      for (const name of [`count${tab}`, `step${step}`]) {
        state.increment('i', name);
        expected[name] = (expected[name] ?? 0) + 1;
      }
    });
    assert.deepEqual(found, expected, `seed ${seed}`);
  }
});

test('however writes cross a replace, nothing from before it comes back', async (t) => {
  let now = 0;
  t.mock.method(Date, 'now', () => (now += 10));
  for (let seed = 1; seed <= 60; seed++) {
    const expected = { fresh: 1 };
    const found = await afterPlay(seed, (state, _, step) => {
      if (step === 55) return state.replace({ flags: { i: { fresh: 1 } } });
      state.setFlag('i', `step${step}`, 1);
      if (step > 55) expected[`step${step}`] = 1;
    });
    assert.deepEqual(found, expected, `seed ${seed}`);
  }
});

test('a note stays small while flags come and go for days', async (t) => {
  let now = 0;
  t.mock.method(Date, 'now', () => now);
  const landed = [];
  const [busy, deaf] = [new Storage(landed), new Storage(landed)];
  const [state, other] = [await loadState({ storage: busy }), await loadState({ storage: deaf })];
  for (let hour = 0; hour < 60; hour++, now += 3_600_000) {
    const names = Array.from({ length: 500 }, (_, index) => `arrow${hour}-${index}`);
    for (const name of names) state.setFlag('i', name, 1);
    state.save();
    for (const name of names) state.unsetFlag('i', name);
    state.increment('i', 'hours');
    state.save();
  }
  assert.ok(Object.values(busy).join('').length < 500_000);

  // What is recent still outlasts the write of a tab that has heard none of it.
  other.setFlag('i', 'late', 1);
  other.save();
  for (const storage of [busy, deaf]) storage.land(Infinity);
  const later = await loadState({ storage: new Storage(landed) });
  assert.deepEqual(later.toJSON().flags.i, { hours: 60, late: 1 });
});
