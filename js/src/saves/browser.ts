// The game's four calls on IndexedDB, and the way in and out for `.sov` files.

import { misuse } from '../errors.js';
import { snapshotOf } from '../model/snapshot.js';
import type { Bytes, Meta } from '../types.js';
import { fileFor, loaded } from './codec.js';
import { askToPersist } from './persistence.js';
import {
  checkId,
  type LoadOptions,
  saver,
  type SaveStore,
  type StoreOptions,
  versionOf,
} from './store.js';
import { Thread } from './thread.js';

const thread = /* @__PURE__ */ new Thread();

export interface DatabaseOptions {
  /** The name of the IndexedDB database, by default the game's: `sovereign`. */
  database?: string;
}

export interface BrowserStore extends SaveStore {
  /**
   * Stores a `.sov` file in this store's version. It keeps its id unless that is taken, so nothing
   * is ever replaced.
   */
  importSave: (file: Bytes, options?: LoadOptions) => Promise<Meta>;
  /**
   * A save as a file that depends on no other. Without a version, a save keeps its stored bytes,
   * even damaged ones, and an autosave takes this store's version.
   */
  exportSave: (id: string, options?: StoreOptions) => Promise<File>;
  /** Has the browser download what `exportSave` gives. */
  downloadSave: (id: string, options?: StoreOptions) => Promise<void>;
}

export function databaseOf(options: DatabaseOptions): string {
  const { database = 'sovereign' } = options ?? {};
  if (typeof database !== 'string') throw misuse("a string for the database's name", database);
  return database;
}

/** The calls on the game's database, writing the version chosen here. */
export function browserStore(options: StoreOptions & DatabaseOptions = {}): BrowserStore {
  const [version, database] = [versionOf(options), databaseOf(options)];
  const exportSave: BrowserStore['exportSave'] = async (id, wanted) => {
    checkId(id);
    const asked = wanted?.formatVersion === undefined ? undefined : versionOf(wanted);
    const bytes = await thread.run('exportSave', [database, id, asked, version]);
    const name = `${id.replace(/[^\w-]/g, '_').slice(0, 100)}.sov`;
    return new File([bytes], name, { type: 'application/octet-stream' });
  };
  return {
    saveGame: saver(version, (save) => {
      const snapshot = snapshotOf(save, thread.needsCopy('saves'));
      askToPersist();
      return thread.run('saveGame', [database, snapshot]);
    }),
    async loadGame(id, loading) {
      checkId(id);
      return loaded(await thread.run('loadGame', [database, id, !loading?.lenient]));
    },
    listSaves: () => thread.run('listSaves', [database]),
    async deleteSave(id) {
      checkId(id);
      await thread.run('deleteSave', [database, id]);
    },
    async importSave(bytes, loading) {
      const file = fileFor(thread, bytes);
      askToPersist();
      return thread.run('importSave', [database, file, !loading?.lenient, version]);
    },
    exportSave,
    downloadSave: async (id, wanted) => download(await exportSave(id, wanted)),
  };
}

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  // A browser reads the file some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
