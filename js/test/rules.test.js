import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTask } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import { loadItems } from 'sov-save/items';
import { loadState } from 'sov-save/state';

function storageWith(texts = {}) {
  return { texts, getItem: (key) => texts[key] ?? null, setItem: (key, it) => (texts[key] = it) };
}

test('flags and tags are stored by themselves, without the temporary partition', async () => {
  const storage = storageWith({ savedata: '{"flags":{"i":{"gold":5}},"version":1E2}' });
  const state = await loadState({ storage });
  state.decrement('i', 'gold', 9);
  state.increment('i', 'keys');
  state.setFlag('t', 'lap', 2.5);
  state.setTag('p', 'name', 'Ada');
  assert.deepEqual([state.flag('t', 'lap'), state.flag('no', 'such')], [2.5, 0]);
  assert.deepEqual([state.tag('p', 'name'), state.tag('no', 'such')], ['Ada', undefined]);
  await nextTask();
  const stored = '{"flags":{"i":{"gold":0,"keys":1}},"version":1E2,"tags":{"p":{"name":"Ada"}}}';
  assert.equal(storage.texts.savedata, stored);
});

test('rules are taken as objects or from a rule file', async () => {
  const state = await loadState({ storage: null });
  assert.equal(state.apply({ sv: [['i', 'keys', 2]], si: [['i', 'keys', 9]], k: true }), true);
  assert.equal(state.holds({ l: 'or', i: [['i', 'keys', '==2'], { n: true, i: [] }] }), true);
  assert.deepEqual(
    [state.holds({ i: [] }), state.holds({ l: 'or', i: [] }), state.apply({})],
    [true, false, false],
  );
  const file = "gate: {i: [['i', 'keys', '>=2']]}, // spends one\n open: {sd: [['i', 'keys']]}";
  assert.equal(state.holds(file, 'gate'), true);
  state.apply(file, 'open');
  assert.equal(state.holds(file, 'gate'), false);
  assert.throws(() => state.holds({ i: [['i', 'keys', '=2']] }), {
    name: 'SovError',
    message: /=2/,
  });
  assert.throws(() => state.setFlag('i', 'keys', '3'), { code: 'misuse' });
  assert.throws(() => state.flag('i'), { code: 'misuse' });
  assert.throws(() => state.save(), { code: 'unavailable' });
});

test('update delivers changes together, until a level loads', async () => {
  const [state, heard] = [await loadState({ storage: null }), []];
  state.subscribe((changes) => heard.push(changes), { partition: 't' });
  const stop = state.subscribe(() => state.increment('i', 'echoes'), { kind: 'tag' });
  state.increment('t', 'lap');
  state.increment('t', 'lap');
  state.setTag('p', 'name', 'Ada');
  assert.deepEqual(heard, []);
  assert.equal(state.update().length, 2);
  assert.deepEqual(heard, [
    [{ kind: 'flag', partition: 't', name: 'lap', before: null, after: 2 }],
  ]);
  assert.deepEqual(
    state.update().map(({ name }) => name),
    ['echoes'],
  );
  stop();
  state.setTag('p', 'name', null);
  state.update();
  state.loadLevel();
  state.increment('t', 'other');
  state.update();
  assert.deepEqual([heard.length, state.flag('t', 'lap'), state.flag('i', 'echoes')], [1, 0, 1]);
});

test("replace takes a save's state whole", async () => {
  const state = await loadState({ storage: storageWith({ savedata: '{"flags":{"a":{"b":1}}}' }) });
  const next = { flags: { q: { stage: 3 }, empty: {} }, tags: { p: { name: null } }, mod: 1 };
  state.replace(next);
  assert.deepEqual(state.toJSON(), next);
  assert.deepEqual(
    state.update().map(({ after }) => after),
    [null, 3],
  );
});

test('damaged storage rejects and is left alone, and full storage is reported', async () => {
  const texts = { savedata: '{"flags":', moved: 'moved:_s|a,,rock,001a,,150,180' };
  const storage = storageWith({ ...texts });
  await assert.rejects(loadState({ storage }), { code: 'syntax' });
  await assert.rejects(loadItems({ storage }), { name: 'SovError' });
  assert.deepEqual(storage.texts, texts);

  const setItem = () => {
    throw new DOMException('full', 'QuotaExceededError');
  };
  const codes = [];
  const onError = ({ code }) => codes.push(code);
  const state = await loadState({ storage: { ...storageWith(), setItem }, onError });
  state.increment('i', 'gold');
  await nextTask();
  assert.deepEqual(codes, ['quota']);
  assert.throws(() => state.save(), { code: 'quota' });
});

const LANDS = {
  '0_0': { defaultData: '_s|a,,rock,,10,20;k,,chest,,500,500 k|g,,gem,3' },
  './lands/land_5_0.json': '{"defaultData": "_s|far,,tree_02,,1,2"}',
};
const ids = (items) => items.map(({ id }) => id).toSorted();

test('items resolve, move and are found by rectangle', async () => {
  const storage = storageWith();
  const items = await loadItems({ storage, lands: LANDS });
  assert.deepEqual(items.get('far'), {
    id: 'far',
    list: '_s',
    type: 'tree_02',
    qty: 1,
    x: 5001,
    y: 2,
  });
  assert.deepEqual(ids(items.resolve('1_1')), ['a', 'g', 'k']);
  items.move('far', { x: 30, y: 40.5 });
  items.putIn('a', '_me');
  assert.deepEqual(ids(items.within({ x: 0, y: 0, width: 500, height: 500 })), ['far']);
  assert.deepEqual(ids(items.resolve('5_0')), ['a']);
  assert.throws(() => items.putIn('k', 'g'), { code: 'misuse' });
  assert.throws(() => items.move('a', { x: NaN, y: 0 }), { code: 'misuse' });
  items.save();
  assert.equal(storage.texts.moved, 'moved:_s|far,,tree_02,,30,40.5/_me|a,,rock');

  const coin = items.add({ type: 'coin', list: 'k', qty: 4 });
  assert.deepEqual(items.remove('k').toSorted(), [coin, 'g', 'k'].toSorted());
  const again = await loadItems({ storage, lands: LANDS });
  assert.deepEqual(ids(again.resolve()), ['a', 'far']);
});

test('an item removed while its land is not loaded stays gone', async () => {
  const items = await loadItems({ storage: null, lands: { '0_0': LANDS['0_0'] } });
  items.replace('_me|far,,tree_02 _s|a,,rock,,10,20');
  assert.equal(items.compact(), 1);
  assert.equal(items.toText(), 'moved:_me|far,,tree_02');
  items.remove('far');
  items.addLands(LANDS);
  assert.equal(items.get('far'), undefined);
  items.forget('far');
  assert.deepEqual([items.get('far').x, items.toText(), items.check()], [5001, 'moved:', []]);
});

test('files read with their byte order mark give the same result', async () => {
  const storage = storageWith();
  const land = `\uFEFF${JSON.stringify(LANDS['0_0'])}\r\n`;
  const items = await loadItems({ storage, lands: { '0_0': land } });
  assert.deepEqual(ids(items.resolve()), ['a', 'g', 'k']);
  const state = await loadState({ storage });
  state.replace('\uFEFF{"flags":{"i":{"gold":5}}}');
  state.save();
  assert.equal(storage.texts.savedata, '{"flags":{"i":{"gold":5}}}');
});

test('arguments of the wrong shape are refused, and a null part is an empty one', async () => {
  const items = await loadItems({ storage: null, lands: LANDS });
  const lands = new Map(Object.entries(LANDS));
  for (const call of [() => items.addLands(lands), () => items.within(), () => items.move('a')]) {
    assert.throws(call, { name: 'SovError', code: 'misuse' });
  }
  items.putIn('a', '_me');
  items.replace(null);
  assert.equal(items.toText(), 'moved:');
});

test('two states on a plain storage lose nothing, and the last write to a flag wins', async () => {
  const storage = storageWith({ savedata: '{"flags":{"i":{"both":1,"old":1}}}' });
  const [first, second] = [await loadState({ storage }), await loadState({ storage })];
  first.setFlag('i', 'both', 2);
  first.unsetFlag('i', 'old');
  first.setFlag('i', 'a', 1);
  first.save();
  // This is no change to what the second has seen, but it is the last write.
  second.setFlag('i', 'both', 1);
  second.setFlag('i', 'b', 1);
  second.save();
  first.save();
  assert.equal(storage.texts.savedata, '{"flags":{"i":{"both":1,"a":1,"b":1}}}');

  first.update();
  second.setFlag('i', 'c', 3);
  await nextTask();
  second.save();
  assert.deepEqual(first.update(), [
    { kind: 'flag', partition: 'i', name: 'c', before: null, after: 3 },
  ]);
  second.setFlag('i', 'd', 4);
  second.save();
  first.replace({ flags: { q: { stage: 1 } } });
  first.save();
  second.update();
  assert.deepEqual(second.toJSON(), { flags: { q: { stage: 1 } } });
});

test('two lists on a plain storage lose nothing, and subscribers hear of both', async () => {
  const options = { storage: storageWith(), lands: LANDS };
  const [first, second, heard] = [await loadItems(options), await loadItems(options), []];
  first.subscribe((changes) => heard.push(...changes), { list: '_me' });
  const coins = [first, second].map((items) => items.add({ type: 'coin', list: 'k' }));
  first.move('far', { x: 1, y: 1 });
  second.putIn('a', '_me');
  for (const items of [first, second]) items.save();
  assert.deepEqual(ids(first.update()), ['a', 'far', ...coins].toSorted());
  const before = { id: 'a', list: '_s', type: 'rock', qty: 1, x: 10, y: 20 };
  assert.deepEqual(heard, [{ id: 'a', change: 'transferred', before, after: first.get('a') }]);
  assert.deepEqual([second.get('far').x, second.contents('k').length], [1, 3]);
});

test('any edits by three states, written in any order, end as the last write of each', async () => {
  let seed = 1;
  const pick = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const [storage, expected] = [storageWith(), {}];
  const states = await Promise.all([0, 1, 2].map(() => loadState({ storage })));
  const unwritten = states.map(() => ({}));
  for (let step = 0; step < 1500; step++) {
    const [who, name, value] = [pick(3), `f${pick(12)}`, pick(4)];
    if (value === 0) states[who].unsetFlag('i', name);
    else states[who].setFlag('i', name, value);
    unwritten[who][name] = value || undefined;
    if (pick(4) === 0) states[pick(3)].update();
    if (pick(5) > 0) continue;
    states[who].save();
    Object.assign(expected, unwritten[who]);
    unwritten[who] = {};
    const stored = JSON.parse(storage.texts.savedata).flags.i ?? {};
    assert.deepEqual(stored, JSON.parse(JSON.stringify(expected)));
  }
});

test('a value of the wrong type is kept and reported, and the rest loads', async () => {
  const savedata = '{"flags":{"i":{"open":true,"gold":5}},"tags":{"q":{"giver":7}}}';
  const [storage, errors] = [storageWith({ savedata }), []];
  const state = await loadState({ storage, onError: (error) => errors.push(error) });
  assert.deepEqual([state.flag('i', 'open'), state.tag('q', 'giver')], [0, undefined]);
  state.increment('i', 'gold');
  state.save();
  state.update();
  assert.equal(storage.texts.savedata, savedata.replace('5', '6'));
  assert.deepEqual([errors.length, errors[0].code, state.check().length], [1, 'syntax', 2]);
  assert.match(errors[0].message, /`open`/);
  state.setFlag('i', 'open', 1);
  assert.deepEqual([state.update()[0].before, state.check().length], [null, 1]);
});

test('storage that is damaged during play stays as it is until replace', async () => {
  const [storage, codes] = [storageWith({ savedata: '{"flags":{"i":{"gold":5}}}' }), []];
  const state = await loadState({ storage, onError: ({ code }) => codes.push(code) });
  storage.texts.savedata = '{"flags":';
  for (let frame = 0; frame < 3; frame++) state.update();
  state.increment('i', 'gold');
  assert.throws(() => state.save(), { code: 'syntax' });
  assert.throws(() => state.replace(new Map()), { code: 'misuse' });
  assert.deepEqual([codes, storage.texts.savedata], [['syntax'], '{"flags":']);
  state.replace(state.toJSON());
  state.save();
  assert.equal(storage.texts.savedata, '{"flags":{"i":{"gold":6}}}');
});

/** Ends `save` in the middle as Firefox does, without running its `finally`. */
function stopMidway(storage, stored) {
  const { setItem } = storage;
  storage.setItem = () => {
    for (;;);
  };
  const save = () => runInNewContext('stored.save()', { stored }, { timeout: 300 });
  assert.throws(save, /timed out/);
  storage.setItem = setItem;
}

test('a write that the browser stops midway is made again, and the game goes on', async () => {
  const lists = storageWith();
  const items = await loadItems({ storage: lists, lands: LANDS });
  items.putIn('a', '_me');
  stopMidway(lists, items);
  await nextTask();
  items.putIn('far', '_me');
  items.save();
  assert.equal(lists.texts.moved, 'moved:_me|a,,rock;far,,tree_02');

  for (const replaces of [false, true]) {
    const storage = storageWith({ savedata: '{"flags":{"i":{"old":1}}}' });
    const [state, rule] = [await loadState({ storage }), { i: [['i', 'last', '==3']] }];
    if (replaces) state.replace({ flags: { i: { new: 2 } } });
    state.setFlag('i', 'last', 3);
    assert.ok(state.holds(rule));
    stopMidway(storage, state);
    await nextTask();
    const others = replaces ? { new: 2 } : { old: 1 };
    assert.deepEqual(JSON.parse(storage.texts.savedata).flags.i, { ...others, last: 3 });
    assert.ok(state.holds(rule));
  }
});

test('a change that did not fit is not retried over a later write', async () => {
  const storage = storageWith();
  const { setItem } = storage;
  const [first, second] = [await loadState({ storage }), await loadState({ storage })];
  storage.setItem = () => {
    throw new DOMException('full', 'QuotaExceededError');
  };
  first.setFlag('i', 'gold', 5);
  assert.throws(() => first.save(), { code: 'quota' });
  storage.setItem = setItem;
  second.setFlag('i', 'gold', 10);
  second.save();
  // Loading writes all that is pending, as hiding a page does.
  assert.equal((await loadState({ storage })).flag('i', 'gold'), 10);
});

test('a wrong name, layer, callback or storage is refused', async () => {
  const refused = { name: 'SovError', code: 'misuse' };
  const state = await loadState({ storage: null });
  const items = await loadItems({ storage: null, lands: LANDS });
  assert.throws(() => state.holds({ i: [] }, NaN), refused);
  assert.throws(() => state.apply({}, NaN), refused);
  assert.throws(() => items.move('a', { x: 1, y: 1 }, NaN), refused);
  await assert.rejects(loadState({ storage: null, onError: 'log' }), refused);
  await assert.rejects(
    loadItems({ storage: { ...storageWith(), getItem: async () => '' } }),
    refused,
  );
});
