// The game's IndexedDB database. It is opened at whatever version it has and never upgraded, so
// that the game's own code can still open it.

import { SovError, storageError } from '../errors.js';
import type { Meta } from '../types.js';

const STORE = 'saves';

export interface SaveRecord {
  id: string;
  blob: ArrayBuffer;
  meta: Meta;
  /** For an autosave: the id of the record that it is a delta on. */
  base?: string;
  /** For an autosave: which tab's rotation it is in. With none, that is 0. */
  slot?: number;
  /** For an autosave: a digest of all that it holds but its id and time. */
  content?: string;
}

export function recordOf(meta: Meta, bytes: Uint8Array<ArrayBuffer>): SaveRecord {
  return { id: meta.id, blob: bytes.buffer, meta };
}

function answer<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error));
  });
}

/** The records, within one transaction. */
export class Records {
  readonly #store: IDBObjectStore;

  constructor(store: IDBObjectStore) {
    this.#store = store;
  }

  get(id: string): Promise<SaveRecord | undefined> {
    return answer(this.#store.get(id));
  }

  async has(id: string): Promise<boolean> {
    return (await answer(this.#store.count(id))) > 0;
  }

  async ids(): Promise<string[]> {
    return (await answer(this.#store.getAllKeys())).filter((key) => typeof key === 'string');
  }

  /** Fails rather than replace a record. */
  async add(record: SaveRecord): Promise<void> {
    await answer(this.#store.add(record));
  }

  async delete(id: string): Promise<void> {
    await answer(this.#store.delete(id));
  }
}

function open(name: string): Promise<IDBDatabase> {
  if (typeof indexedDB === 'undefined') {
    const message = "there is no IndexedDB here; in Node.js, use folderStore from 'sov-save/node'";
    throw new SovError('unavailable', message);
  }
  const request = indexedDB.open(name);
  request.addEventListener('upgradeneeded', () => {
    request.result.createObjectStore(STORE, { keyPath: 'id' });
  });
  return answer(request);
}

/**
 * Runs `work` in one transaction, and resolves once that is on disk. If either fails, nothing has
 * changed. `work` may await only the records, or the transaction would end under it.
 */
export async function transact<T>(
  name: string,
  mode: IDBTransactionMode,
  work: (records: Records) => Promise<T>,
): Promise<T> {
  let database: IDBDatabase | undefined;
  try {
    database = await open(name);
    if (!database.objectStoreNames.contains(STORE)) {
      const advice = 'create it when you upgrade, or name another in the option `database`';
      throw new SovError('storage', `the database ${name} has no store \`${STORE}\`; ${advice}`);
    }
    const transaction = database.transaction(STORE, mode, { durability: 'strict' });
    const ended = new Promise<void>((resolve, reject) => {
      transaction.addEventListener('complete', () => resolve());
      transaction.addEventListener('abort', () => reject(transaction.error));
    });
    const worked = work(new Records(transaction.objectStore(STORE))).catch((error: unknown) => {
      if (transaction.error) throw transaction.error;
      abandon(transaction);
      throw error;
    });
    return (await Promise.all([worked, ended]))[0];
  } catch (error) {
    throw storageError(error);
  } finally {
    database?.close();
  }
}

function abandon(transaction: IDBTransaction): void {
  try {
    transaction.abort();
  } catch {
    // It had already ended.
  }
}
