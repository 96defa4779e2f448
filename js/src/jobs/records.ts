// Saves in IndexedDB. Putting or getting a large record holds its thread for as long as encoding it.

import { notFound, SovError } from '../errors.js';
import { type Parts, saveOf } from '../model/fields.js';
import { newestFirst, newMeta, unreadable } from '../model/meta.js';
import { type Snapshot, snapshotOf } from '../model/snapshot.js';
import type { FormatVersion, Meta } from '../types.js';
import { deleteWithBases, isBaseId } from './bases.js';
import type { Context } from './context.js';
import { recordOf, type SaveRecord, transact } from './database.js';
import { decode, encode, type Input, inputOf } from './files.js';

type Fetched = [record: SaveRecord, base?: SaveRecord];

export async function saveGame(context: Context, database: string, save: Snapshot): Promise<void> {
  const record = recordOf(save.meta, await encode(context, save));
  await transact(database, 'readwrite', (records) => records.add(record));
}

export async function loadGame(
  context: Context,
  database: string,
  id: string,
  refuseHoles: boolean,
): Promise<Parts> {
  return decodeRecord(context, await fetchRecords(database, id), refuseHoles);
}

function fetchRecords(database: string, id: string): Promise<Fetched> {
  return transact(database, 'readonly', async (records) => {
    const record = await records.get(id);
    if (!record) throw notFound(id);
    if (record.base === undefined) return [record];
    const base = await records.get(record.base);
    if (!base) throw new SovError('wrong-base', `the base of ${id}, ${record.base}, is gone`);
    return [record, base];
  });
}

function decodeRecord(
  context: Context,
  [record, base]: Fetched,
  refuseHoles: boolean,
): Promise<Parts> {
  return decode(context, inputOf(record.blob), refuseHoles, base && new Uint8Array(base.blob));
}

/** IndexedDB cannot read part of a record, and a cursor reads ahead, so each is fetched alone. */
export async function listSaves(_: Context, database: string): Promise<Meta[]> {
  const ids = await transact(database, 'readonly', (records) => records.ids());
  const metas: Meta[] = [];
  for (const id of ids.filter((key) => !isBaseId(key))) {
    const meta = await transact(database, 'readonly', async (records) => {
      const record = await records.get(id);
      if (!record?.meta) return record && unreadable(id);
      const lacksBase = record.base !== undefined && !(await records.has(record.base));
      return lacksBase ? { ...record.meta, unreadable: true as const } : record.meta;
    }).catch(() => unreadable(id));
    if (meta) metas.push(meta);
  }
  return metas.toSorted(newestFirst);
}

export function deleteSave(_: Context, database: string, id: string): Promise<void> {
  return transact(database, 'readwrite', (records) => deleteWithBases(records, [id]));
}

export async function importSave(
  context: Context,
  database: string,
  file: Input,
  refuseHoles: boolean,
  formatVersion: FormatVersion,
): Promise<Meta> {
  const save = saveOf(await decode(context, file, refuseHoles));
  const { id, name, createdAt } = save.meta;
  const made = typeof createdAt === 'number' ? createdAt : undefined;
  const fresh = newMeta({ seed: save.seed, name }, formatVersion, made);
  const isFree =
    typeof id === 'string' &&
    !isBaseId(id) &&
    !(await transact(database, 'readonly', (records) => records.has(id)));
  const meta = isFree ? { ...fresh, id } : fresh;
  await saveGame(context, database, snapshotOf({ ...save, meta }, false));
  return meta;
}

/** A `Blob` is made here because that copies the bytes. */
export async function exportSave(
  context: Context,
  database: string,
  id: string,
  wanted: FormatVersion | undefined,
  usual: FormatVersion,
): Promise<Blob> {
  const fetched = await fetchRecords(database, id);
  const [record, base] = fetched;
  if (!base && (wanted === undefined || wanted === record.meta?.formatVersion)) {
    return new Blob([record.blob]);
  }
  const save = saveOf(await decodeRecord(context, fetched, false));
  const meta = { ...save.meta, formatVersion: wanted ?? usual };
  return new Blob([await encode(context, snapshotOf({ ...save, meta }, false))]);
}
