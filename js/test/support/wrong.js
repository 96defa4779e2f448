// Calls every public entry with a wrong value in each place. It runs in Node.js and in a page.

import { SMALL } from './game.js';

const WRONG = {
  bigint: 1n,
  symbol: Symbol('wrong'),
  null: null,
  undefined: undefined,
  NaN: NaN,
  negative: -1,
  text: 'wrong',
  true: true,
  function: () => {},
  array: [1n],
  'bare object': Object.create(null),
  'no JSON': { toJSON: () => undefined },
};

const IN_PAGE = typeof document !== 'undefined';

const isOpened = (value) => Array.isArray(value) || value?.constructor === Object;

/** Copies of `value` with one part of it wrong, each with its path. Of a list, the first few. */
function* spoilt(value, path) {
  for (const key of isOpened(value) ? Object.keys(value) : []) {
    if (Array.isArray(value) && key > (path ? 0 : 9)) return;
    const put = (part) => Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: part });
    for (const [name, wrong] of Object.entries(WRONG)) yield [`${path}.${key}=${name}`, put(wrong)];
    if (path.split('.').length > 2) continue;
    for (const [inner, part] of spoilt(value[key], `${path}.${key}`)) yield [inner, put(part)];
  }
}

async function callsOf(sov, store) {
  const recipe = { ...SMALL, map: { width: 16, height: 12 } };
  const made = await sov.generate(42, recipe);
  const file = await sov.encode(made, { formatVersion: 2 });
  const source = { ...made.source, seedBase: '{"kind":"seed"}', trailing: new Uint8Array(1) };
  const parts = { nations: [{ provinces: new Set([1]) }], state: {}, items: 'moved:', unknown: {} };
  const world = { ...made, ...parts, source: { ...source, damage: '{}' } };
  const game = [world.worldMap, 42, [], 'name', { ...parts, source, generator: made.generator }];
  const { id } = await store.saveGame(...game);
  const storage = { getItem: () => null, setItem() {} };
  const stored = { storage, key: 'key', onError() {} };
  const lands = { '0_0': { defaultData: '_s|a,,rock,,1,2' } };
  const [state, items] = [await sov.loadState(stored), await sov.loadItems({ ...stored, lands })];
  const [point, version, lenient] = [{ x: 1, y: 1 }, { formatVersion: 2 }, { lenient: true }];
  const autosave = async (current, options) => {
    const running = sov.startAutosave(
      typeof current === 'object' ? () => current : current,
      options,
    );
    await running.saveNow().finally(running.stop);
  };
  const ticks = { interval: 1e6, whenHidden: false, keep: 1, name: 'a', database: 'ticks' };
  const described = { id: 'a', name: 'a', createdAt: 1 };
  const { signal } = new AbortController();
  const item = { ...point, id: 'b', list: '_s', type: 'coin', qty: 1, parent: 'a' };
  return [
    [sov, 'generate', 1, recipe, { ...described, onProgress() {}, signal }],
    [sov, 'render', world, 'political', 1],
    [sov, 'edit', made, { margin: 2, edit: [] }, { pictures: { a: file }, recipe: {}, signal }],
    [sov, 'edit', world, [{ do: 'flood', by: 0.1 }]],
    [sov, 'encode', world, version],
    [sov, 'encode', { worldMap: made.worldMap, seed: 1, strategicPoints: [], meta: described }],
    [sov, 'encode', { ...made, source }, { base: 'seed' }],
    [sov, 'decode', file],
    [sov, 'decode', { arrayBuffer: 1, byteLength: 1 }],
    [sov, 'validate', file],
    [sov, 'nationsOf', world],
    [sov, 'browserStore', { ...version, database: 'a' }],
    // In a page each autosave starts a worker, which is too slow to do for every part of a world.
    [
      { autosave },
      'autosave',
      IN_PAGE ? () => made : made,
      { ...ticks, onSave() {}, onError() {} },
    ],
    [store, 'saveGame', ...game],
    [store, 'loadGame', id, lenient],
    [store, 'importSave', file, lenient],
    [store, 'exportSave', id, version],
    [store, 'deleteSave', 'none'],
    [sov, 'loadState', stored],
    [sov, 'loadItems', { ...stored, lands, allLands: true }],
    ...['flag', 'tag', 'unsetFlag'].map((name) => [state, name, 'i', 'a']),
    ...['setFlag', 'increment', 'decrement'].map((name) => [state, name, 'i', 'a', 1]),
    [state, 'setTag', 'i', 'a', 'b'],
    [state, 'holds', { i: [['i', 'a', '>0']] }, undefined],
    [state, 'apply', { si: [['i', 'a', 1]] }, undefined],
    [state, 'subscribe', () => {}, { kind: 'flag' }],
    [state, 'replace', { flags: { i: {} } }],
    ...['get', 'resolve', 'contents', 'remove', 'forget'].map((name) => [items, name, 'none']),
    [items, 'within', { ...point, width: 1, height: 1 }],
    [items, 'move', 'a', point, '_s'],
    [items, 'putIn', 'a', '_me'],
    [items, 'add', item],
    [items, 'addLands', lands],
    [items, 'subscribe', () => {}, { id: 'a' }],
    [items, 'replace', 'moved:'],
  ].filter(([owner, name]) => owner[name]);
}

/** How many calls were made, and those that failed with anything but a fitting `SovError`. */
export async function callWrongly(sov, store) {
  const strays = [];
  let count = 0;
  for (const [owner, name, ...args] of await callsOf(sov, store)) {
    for (const [path, wrongArgs] of spoilt(args, '')) {
      count++;
      try {
        await owner[name](...wrongArgs);
      } catch (error) {
        // A worker reports any error that it did not expect as `unavailable`.
        const isStray = error?.name !== 'SovError' || (IN_PAGE && error.code === 'unavailable');
        if (isStray) strays.push(`${name}${path}: ${error}`);
      }
    }
  }
  return { count, strays };
}
