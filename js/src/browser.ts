// The game's four calls on IndexedDB, and the way in and out for `.sov` files.

import { deleteWithBases, isBaseId } from './bases.js';
import { bytesOf, encode } from './codec.js';
import { recordOf, type SaveRecord, transact } from './database.js';
import { notFound, SovError } from './errors.js';
import { newMeta } from './fields.js';
import {
  checkId,
  load,
  type LoadOptions,
  newestFirst,
  saver,
  type SaveStore,
  type StoreOptions,
  unreadable,
  versionOf,
} from './store.js';
import type { Bytes, FormatVersion, Meta, Save } from './types.js';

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

/** The calls on the game's database, writing the version chosen here. */
export function browserStore(options: StoreOptions = {}): BrowserStore {
  const version = versionOf(options);
  const exportSave: BrowserStore['exportSave'] = (id, wanted) =>
    exported(id, wanted?.formatVersion, version);
  return {
    saveGame: saver(version, (meta, bytes) =>
      transact('readwrite', (records) => records.add(recordOf(meta, bytes))),
    ),
    loadGame: async (id, loading) => loaded(await fetchRecords(id), loading),
    listSaves,
    deleteSave,
    importSave: async (file, loading) => imported(await load(file, loading), version),
    exportSave,
    downloadSave: async (id, wanted) => download(await exportSave(id, wanted)),
  };
}

type Fetched = [record: SaveRecord, base?: SaveRecord];

async function fetchRecords(id: string): Promise<Fetched> {
  checkId(id);
  return transact('readonly', async (records) => {
    const record = await records.get(id);
    if (!record) throw notFound(id);
    if (record.base === undefined) return [record];
    const base = await records.get(record.base);
    if (!base) throw new SovError('wrong-base', `the base of ${id}, ${record.base}, is gone`);
    return [record, base];
  });
}

async function loaded([record, base]: Fetched, options?: LoadOptions): Promise<Save> {
  return load(record.blob, options, base && (await bytesOf(base.blob)));
}

/** IndexedDB cannot read part of a record, and a cursor reads ahead, so each is fetched alone. */
async function listSaves(): Promise<Meta[]> {
  const ids = await transact('readonly', (records) => records.ids());
  const metas: Meta[] = [];
  for (const id of ids.filter((key) => !isBaseId(key))) {
    const meta = await transact('readonly', async (records) => {
      const record = await records.get(id);
      return record && (record.meta ?? unreadable(id));
    }).catch(() => unreadable(id));
    if (meta) metas.push(meta);
  }
  return metas.toSorted(newestFirst);
}

async function deleteSave(id: string): Promise<void> {
  checkId(id);
  await transact('readwrite', (records) => deleteWithBases(records, [id]));
}

async function imported(save: Save, formatVersion: FormatVersion): Promise<Meta> {
  const { id, name, createdAt } = save.meta;
  const fresh = newMeta({ seed: save.seed, name }, formatVersion, createdAt ?? undefined);
  const isFree =
    typeof id === 'string' &&
    !isBaseId(id) &&
    !(await transact('readonly', (records) => records.has(id)));
  const meta = isFree ? { ...fresh, id } : fresh;
  const record = recordOf(meta, await encode({ ...save, meta }));
  await transact('readwrite', (records) => records.add(record));
  return meta;
}

async function exported(id: string, wanted: FormatVersion | undefined, usual: FormatVersion) {
  const fetched = await fetchRecords(id);
  const [record, base] = fetched;
  const isAsStored = !base && (wanted === undefined || wanted === record.meta?.formatVersion);
  const bytes = isAsStored
    ? record.blob
    : await encode(await loaded(fetched, { lenient: true }), { formatVersion: wanted ?? usual });
  const name = `${id.replace(/[^\w-]/g, '_').slice(0, 100)}.sov`;
  return new File([bytes], name, { type: 'application/octet-stream' });
}

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  // A browser reads the file some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
