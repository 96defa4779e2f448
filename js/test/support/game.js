// The game's side of the format, written from its description and without the package.
// It runs in Node.js and in a page.

export const FLOATS = ['elevation', 'temperature', 'humidity'];
export const BYTES = ['biomeIds', 'riverMask', 'resourceType', 'resourceDensity', 'ownership'];
export const LAYERS = [...FLOATS, ...BYTES];

/** A recipe for a small world that still has coasts, rivers and nations. */
export const SMALL = {
  map: { width: 160, height: 120 },
  elevation: { scale: 0.024, continentScale: 0.006, oceanScale: 0.0036 },
};

export function bytesOf(array) {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** A version 1 file with this header text. */
export function fileOf(header, worldMap, trailing = []) {
  const json = new TextEncoder().encode(header);
  const length = bytesOf(Uint32Array.of(json.length));
  const parts = [length, json, ...LAYERS.map((layer) => bytesOf(worldMap[layer])), trailing];
  const file = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((offset, part) => (file.set(part, offset), offset + part.length), 0);
  return file;
}

export function gameHeader({ worldMap, seed, strategicPoints }, { id, name, createdAt }, more) {
  const { width, height, seaLevel } = worldMap;
  const layers = Object.fromEntries(LAYERS.map((layer) => [layer, worldMap[layer].byteLength]));
  const described = { id, name, seed, createdAt, formatVersion: 1, width, height, seaLevel };
  return JSON.stringify({ ...described, strategicPoints, layers, ...more });
}

/** The file that the game writes, with `more` keys at the end of its header. */
export function gameFile(game, meta, more) {
  return fileOf(gameHeader(game, meta, more), game.worldMap);
}

export function gameRecord(game, { id, name, createdAt }) {
  const meta = { id, name, seed: game.seed, createdAt, formatVersion: 1 };
  return { id, blob: gameFile(game, meta).buffer, meta };
}

/** One request on the game's database. */
export async function inDatabase(request) {
  const opening = indexedDB.open('sovereign');
  opening.addEventListener('upgradeneeded', () => {
    opening.result.createObjectStore('saves', { keyPath: 'id' });
  });
  await new Promise((resolve) => opening.addEventListener('success', resolve));
  const transaction = opening.result.transaction('saves', 'readwrite');
  const made = request(transaction.objectStore('saves'));
  await new Promise((resolve, reject) => {
    transaction.addEventListener('complete', resolve);
    transaction.addEventListener('abort', () => reject(transaction.error));
  });
  opening.result.close();
  return made.result;
}

export async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function layerDigests(worldMap) {
  return Promise.all(LAYERS.map((layer) => sha256(worldMap[layer])));
}

/** The code that a call rejects with. */
export function codeOf(promise) {
  return promise.then(
    () => 'no error',
    (error) => error.code,
  );
}

/** The code that a call throws with. */
export function thrownCode(call) {
  try {
    call();
    return 'no error';
  } catch (error) {
    return error.code;
  }
}

/** Raises the database to version 2 with another store, as a later game might. */
export function upgradeDatabase() {
  const opening = indexedDB.open('sovereign', 2);
  opening.addEventListener('upgradeneeded', ({ oldVersion }) => {
    if (oldVersion === 0) opening.result.createObjectStore('saves', { keyPath: 'id' });
    opening.result.createObjectStore('settings');
  });
  return new Promise((resolve) => {
    opening.addEventListener('success', () => resolve(opening.result.close()));
  });
}
