// State and items in real tabs, which share one localStorage.

import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { openTab, testInBoth, until } from './support/browser.js';

/** Gives a page a `state` and `items`, whose subscribers note what they are told in `heard`. */
async function playing(page) {
  await page.evaluate(async () => {
    const lands = { '0_0': { defaultData: '_s|a,,rock,,1,2;b,,log,,3,4' } };
    const [state, items] = [await sov.loadState(), await sov.loadItems({ lands })];
    Object.assign(globalThis, { state, items, heard: [] });
    state.subscribe((changes) => heard.push(...changes.map((it) => `${it.name}=${it.after}`)));
    items.subscribe((changes) => heard.push(...changes.map((it) => `${it.id} ${it.change}`)));
  });
  return page;
}

async function twoTabs(page, t) {
  return [await playing(page), await playing(await openTab(t, page))];
}

/** Waits until `look` gives `expected` in every tab. */
async function settlesAt(tabs, look, expected) {
  const found = () => Promise.all(tabs.map((tab) => tab.evaluate(look)));
  const isThere = async () => (await found()).every((it) => isDeepStrictEqual(it, expected));
  await until(isThere).catch(async () => {
    for (const it of await found()) assert.deepEqual(it, expected);
  });
}

/** The flags in memory, and those that are stored. */
const flags = () => [state.toJSON().flags, JSON.parse(localStorage.savedata ?? '{}').flags];

testInBoth("two tabs keep and hear of each other's changes", async (page, t) => {
  const tabs = await twoTabs(page, t);
  await tabs[0].evaluate(() => {
    state.setFlag('i', 'gold', 5);
    state.setFlag('t', 'lap', 1);
    items.putIn('a', '_me');
  });
  await tabs[1].evaluate(() => {
    state.setTag('q', 'giver', 'Ada');
    items.remove('b');
  });
  const told = () => {
    state.update();
    items.update();
    return heard.filter((it) => it !== 'lap=1').toSorted();
  };
  await settlesAt(tabs, told, ['a transferred', 'b removed', 'giver=Ada', 'gold=5']);
  const laps = await Promise.all(tabs.map((tab) => tab.evaluate(() => state.flag('t', 'lap'))));
  assert.deepEqual(laps, [1, 0]);

  await page.reload();
  const later = await playing(page);
  await settlesAt([later], () => [state.toJSON(), items.resolve().map(({ list }) => list)], [
    { flags: { i: { gold: 5 } }, tags: { q: { giver: 'Ada' } } },
    ['_me'],
  ]);
});

testInBoth('the last tab that is open leaves only the two keys', async (page, t) => {
  const tabs = await twoTabs(page, t);
  for (const tab of tabs) {
    await tab.evaluate(() => (state.increment('i', 'gold'), void items.add({ type: 'coin' })));
  }
  await tabs[1].close();
  await page.reload();
  await playing(page);
  const keys = () => Object.keys(localStorage).toSorted();
  await settlesAt([page], keys, ['moved', 'savedata']);
  await page.evaluate(() => state.replace({}));
  await settlesAt([page], keys, ['moved', 'savedata']);
});

testInBoth(
  'writes that cross lose nothing, and tabs agree on a flag that both set',
  async (page, t) => {
    const tabs = await twoTabs(page, t);
    const burst = async (name) => {
      for (let turn = 0; turn < 100; turn++) {
        state.setFlag(name, `f${turn}`, 1);
        state.increment(name, 'count');
        state.setTag('both', 'last', name);
        items.add({ type: 'coin' });
        state.save();
        items.save();
        // A message lets events in without a hidden tab's slow timers. Most turns stay deaf to them.
        if (turn % 5 === 0) await fetch('/package.json');
      }
    };
    await Promise.all(tabs.map((tab, index) => tab.evaluate(burst, `tab${index}`)));
    const counts = () => {
      const stored = JSON.parse(localStorage.savedata);
      const inMemory = state.toJSON();
      return [
        [stored, inMemory].map(({ flags }) => Object.values(flags).flatMap(Object.keys).length),
        [state.flag('tab0', 'count'), state.flag('tab1', 'count')],
        [localStorage.moved.match(/coin/g).length, items.resolve().length],
        stored.tags.both.last === inMemory.tags.both.last,
      ];
    };
    await settlesAt(tabs, counts, [[202, 202], [100, 100], [200, 202], true]);
  },
);

/** Runs each tab's script at one moment, after keeping it too busy to hear of the others' writes. */
function atOnce(tabs, scripts, busyMs = 400) {
  const start = Date.now() + busyMs;
  // Firefox fixes what a script sees of the storage at its first look.
  const deafly = (script) =>
    `localStorage.length; while (Date.now() < ${start}); void (${script})()`;
  return Promise.all(tabs.map((tab, index) => tab.evaluate(deafly(scripts[index]))));
}

testInBoth('no increment is lost while other tabs open and write', async (page, t) => {
  await playing(page);
  const counting = page.evaluate(async () => {
    let count = 0;
    for (; !globalThis.isOver; count++) {
      state.increment('i', 'count');
      state.save();
      await fetch('/package.json');
    }
    return count;
  });
  for (let turn = 0; turn < 4; turn++) {
    const opening = await openTab(t, page);
    await opening.evaluate(async () => {
      const state = await sov.loadState();
      // A game that is starting up hears nothing, so its first write lacks the latest counts.
      for (const start = Date.now() + 300; Date.now() < start;);
      for (let write = 0; write < 20; write++) {
        state.increment('i', 'opened');
        state.save();
      }
    });
    await until(() => page.evaluate((it) => state.flag('i', 'opened') === it, 20 * (turn + 1)));
    await opening.close();
  }
  await page.evaluate(() => (globalThis.isOver = true));
  const i = { count: await counting, opened: 80 };
  await settlesAt([page], flags, [{ i }, { i }]);
});

testInBoth('tabs that all write and close at once lose nothing', async (page, t) => {
  const tabs = [];
  while (tabs.length < 3) {
    const tab = await openTab(t, page);
    // With no events and no timers, a tab can put nothing back before it is closed.
    await tab.evaluate(() => {
      globalThis.setTimeout = () => 0;
      addEventListener('storage', (event) => event.stopImmediatePropagation());
    });
    tabs.push(await playing(tab));
  }
  const lastWrite = (_, tab) => `() => {
    state.setFlag('i', 'tab${tab}', 1);
    items.add({ type: 'coin', list: '_me' });
    state.save();
    items.save();
  }`;
  await atOnce(tabs, tabs.map(lastWrite), 1500);
  await Promise.all(tabs.map((tab) => tab.close()));
  const i = { tab0: 1, tab1: 1, tab2: 1 };
  await settlesAt([await playing(page)], flags, [{ i }, { i }]);
  await settlesAt([page], () => items.contents('_me').length, 3);
});

testInBoth('a tab that was busy for seconds does not erase what it missed', async (page, t) => {
  const [quick, busy] = await twoTabs(page, t);
  await Promise.all([
    atOnce([busy], [() => state.setFlag('i', 'late', 1)], 4000),
    atOnce([quick], [() => state.setFlag('i', 'early', 1)]),
  ]);
  const i = { early: 1, late: 1 };
  await settlesAt([quick, busy], flags, [{ i }, { i }]);
});

testInBoth('items stay in the world when edits to their containers cross', async (page, t) => {
  const tabs = await twoTabs(page, t);
  await page.evaluate(() => {
    for (const id of ['chest', 'red', 'blue']) items.add({ id, type: 'box', x: 7, y: 7 });
  });
  await settlesAt(tabs, () => items.resolve().length, 5);
  await atOnce(tabs, [
    () => (items.putIn('a', 'chest'), items.putIn('red', 'blue')),
    () => (items.remove('chest'), items.putIn('blue', 'red')),
  ]);
  const world = () => {
    const ids = items.resolve('0_0').map(({ id }) => id);
    return [ids.toSorted(), items.check(), items.toText().length === localStorage.moved.length];
  };
  await settlesAt(tabs, world, [['a', 'b', 'blue', 'red'], [], true]);
});

testInBoth('a key that is set or removed by hand brings no old flag back', async (page, t) => {
  const tabs = await twoTabs(page, t);
  const expect = (i) => settlesAt(tabs, flags, [{ i }, { i }]);
  const resets = [
    () => localStorage.removeItem('savedata'),
    () => localStorage.setItem('savedata', '{"flags":{}}'),
    () => localStorage.setItem('savedata', globalThis.checkpoint),
    () => localStorage.clear(),
  ];
  await page.evaluate(() => {
    state.setFlag('i', 'gold', 0);
    state.save();
    globalThis.checkpoint = localStorage.savedata;
  });
  for (const reset of resets) {
    await page.evaluate(() => state.setFlag('i', 'gold', 100));
    await tabs[1].evaluate(() => state.setFlag('i', 'old', 1));
    await expect({ gold: 100, old: 1 });
    await page.evaluate(`(${reset})(); state.increment('i', 'gold')`);
    await expect({ gold: 1 });
  }
});

testInBoth('the last write to a flag wins, and replace overwrites everything', async (page, t) => {
  const tabs = await twoTabs(page, t);
  const expect = (i) => settlesAt(tabs, flags, [{ i }, { i }]);
  await tabs[0].evaluate(() => ['a', 'b'].forEach((name) => state.setFlag('i', name, 1)));
  await expect({ a: 1, b: 1 });
  await tabs[1].evaluate(() => (state.setFlag('i', 'a', 2), state.unsetFlag('i', 'b')));
  await expect({ a: 2 });
  await tabs[0].evaluate(() => state.replace({ flags: { i: { c: 3 } } }));
  await expect({ c: 3 });
  await tabs[1].evaluate(() => state.setFlag('i', 'd', 4));
  await expect({ c: 3, d: 4 });

  // A game that sets the key itself, to start again, does not get old flags back.
  for (const [turn, resetting] of tabs.entries()) {
    const [other, name] = [tabs[1 - turn], `fresh${turn}`];
    await resetting.evaluate((it) => (localStorage.savedata = `{"flags":{"i":{"${it}":5}}}`), name);
    await until(() => other.evaluate((it) => state.flag('i', it), name));
    await other.evaluate(() => state.setFlag('i', 'next', 6));
    await expect({ [name]: 5, next: 6 });
  }
});

testInBoth('two states in one page share a key, and a fresh start stays fresh', async (page) => {
  const seen = await page.evaluate(async () => {
    const [first, second] = [await sov.loadState(), await sov.loadState()];
    first.setFlag('i', 'a', 1);
    second.setFlag('i', 'b', 2);
    await Promise.resolve();
    const shared = [first.flag('i', 'b'), second.flag('i', 'a')];
    localStorage.setItem('savedata', '{"flags":{"i":{"c":3}}}');
    const third = await sov.loadState();
    third.setFlag('i', 'd', 4);
    for (const it of [third, first, second]) it.save();
    return [shared, JSON.parse(localStorage.savedata).flags];
  });
  assert.deepEqual(seen, [[2, 1], { i: { c: 3, d: 4 } }]);
});

/** Closes a tab whose handler for `type` makes last changes. Says whether that ran to its end. */
async function closeWithHandler(page, t, type, value) {
  const closing = await playing(await openTab(t, page));
  await closing.evaluate(
    (type, value) => {
      for (let flag = 0; flag < 5000; flag++) state.setFlag('many', `flag${flag}`, value);
      state.save();
      state.setFlag('i', 'before', value);
      (type === 'pagehide' ? window : document).addEventListener(type, () => {
        state.setFlag('i', 'closing', value);
        items.move('a', { x: value, y: 0 });
        localStorage.handled = value;
      });
      addEventListener('error', ({ message }) => (localStorage.failed = message));
      addEventListener('visibilitychange', () => (localStorage.closed = value));
    },
    type,
    value,
  );
  await closing.close();
  await until(() =>
    page.evaluate((it) => [localStorage.handled, localStorage.closed].includes(it), `${value}`),
  );
  assert.equal(await page.evaluate(() => localStorage.failed), undefined);
  return page.evaluate((it) => localStorage.handled === it, `${value}`);
}

testInBoth("what the game's own handlers change as the tab closes is kept", async (page, t) => {
  let value = 0;
  for (const type of ['visibilitychange', 'pagehide']) {
    // Now and then Firefox stops the handler itself, which no package can help.
    while (!(await closeWithHandler(page, t, type, ++value))) assert.ok(value < 6);
    const stored = () => [JSON.parse(localStorage.savedata ?? '{}').flags?.i, localStorage.moved];
    await settlesAt([page], stored, [
      { before: value, closing: value },
      `moved:_s|a,,rock,,${value},0`,
    ]);
  }
});

testInBoth('a full localStorage is reported, and keeps what it held', async (page) => {
  const seen = await (
    await playing(page)
  ).evaluate(() => {
    state.setTag('p', 'name', 'Ada');
    state.save();
    const before = localStorage.savedata;
    state.setTag('p', 'name', 'x'.repeat(6_000_000));
    const found = [game.thrownCode(() => state.save()), localStorage.savedata === before];
    // This fits only without the note for other tabs.
    state.setTag('p', 'name', 'x'.repeat(3_000_000));
    state.save();
    return [...found, localStorage.savedata.length > 3_000_000, Object.keys(localStorage)];
  });
  assert.deepEqual(seen, ['quota', true, true, ['savedata']]);
});

testInBoth(
  'a change that did not fit is stored on leaving, if there is room by then',
  async (page) => {
    const code = await (
      await playing(page)
    ).evaluate(() => {
      localStorage.other = 'x'.repeat(4_000_000);
      state.setTag('p', 'name', 'x'.repeat(1_500_000));
      const thrown = game.thrownCode(() => state.save());
      localStorage.removeItem('other');
      return thrown;
    });
    await page.reload();
    const length = await (await playing(page)).evaluate(() => state.tag('p', 'name')?.length);
    assert.deepEqual([code, length], ['quota', 1_500_000]);
  },
);

testInBoth("one key's note makes room for another key's text", async (page) => {
  await playing(page);
  const stored = await page.evaluate(() => {
    items.replace(`moved:_me|a,,${'x'.repeat(2_000_000)}`);
    items.save();
    state.setTag('p', 'name', 'x'.repeat(2_000_000));
    state.save();
    return Object.keys(localStorage).toSorted();
  });
  assert.deepEqual(stored, ['moved', 'savedata']);
});
