// The game's four calls on a folder of `.sov` files, for Node.js and Electron's main process.

import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { misuse, notFound, SovError, storageError } from './errors.js';
import { newestFirst, unreadable } from './model/meta.js';
import { encode, filesThread, loaded } from './saves/codec.js';
import { checkId, saver, type SaveStore, type StoreOptions, versionOf } from './saves/store.js';
import type { Meta } from './types.js';

export { configure, type Settings } from './runtime/settings.js';

const SAVE_ENDING = /\.sov(\.gz)?$/i;
/** Enough for the header of the game's default world. */
const FIRST_READ = 256 << 10;
/** Enough for the longest header that a save may have, 64 MiB, even if gzip has stretched it. */
const LONGEST_READ = 65 << 20;

/**
 * The saves in `folder`, which the first save makes. A file is known by the id in its header,
 * whatever its name, and a write leaves a whole file or none.
 */
export function folderStore(folder: string | URL, options: StoreOptions = {}): SaveStore {
  if (typeof folder !== 'string' && !(folder instanceof URL && folder.protocol === 'file:')) {
    throw misuse("a folder's path or file URL", folder);
  }
  const path = typeof folder === 'string' ? resolve(folder) : fileURLToPath(folder);
  return {
    saveGame: saver(versionOf(options), async (save) =>
      writeAtomically(path, `${save.meta.id}.sov`, await encode(save)).catch(rethrow),
    ),
    loadGame: async (id, loading) => {
      const file = await find(path, id);
      if (!file) throw notFound(id);
      const bytes = await readFile(file).catch(rethrow);
      return loaded(await filesThread.run('decode', [bytes, !loading?.lenient]));
    },
    listSaves: async () => {
      const metas: Meta[] = [];
      for (const name of await saveNames(path)) metas.push(await metaOf(path, name));
      return metas.toSorted(newestFirst);
    },
    deleteSave: async (id) => {
      const file = await find(path, id);
      if (file) await rm(file, { force: true }).catch(rethrow);
    },
  };
}

function rethrow(error: unknown): never {
  throw storageError(error);
}

async function saveNames(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(
    (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? [] : rethrow(error)),
  );
  const files = entries.filter((entry) => entry.isFile() || entry.isSymbolicLink());
  return files
    .map(({ name }) => name)
    .filter((name) => SAVE_ENDING.test(name))
    .toSorted();
}

/** An id is only ever compared, never made into a path. */
async function find(folder: string, id: string): Promise<string | undefined> {
  checkId(id);
  const names = await saveNames(folder);
  const usual = `${id}.sov`;
  for (const name of names.includes(usual) ? [usual, ...names] : names) {
    if ((await metaOf(folder, name)).id === id) return join(folder, name);
  }
  return undefined;
}

/** A file without a readable id goes by its name, which for our own files is the id. */
async function metaOf(folder: string, name: string): Promise<Meta> {
  const meta = await readMeta(join(folder, name)).catch((error: unknown) => {
    if (error instanceof SovError && error.code === 'unavailable') throw error;
  });
  return typeof meta?.id === 'string' ? meta : unreadable(name.replace(SAVE_ENDING, ''));
}

/** Reads more and more of a file's start, until its header is in. */
async function readMeta(path: string): Promise<Meta | undefined> {
  const file = await open(path);
  try {
    const size = Math.min((await file.stat()).size, LONGEST_READ);
    for (let length = FIRST_READ; ; length *= 8) {
      const start = new Uint8Array(Math.min(length, size));
      const { bytesRead } = await file.read(start, 0, start.length, 0);
      const meta = await filesThread.run('metaIn', [start.subarray(0, bytesRead)]);
      if (meta || length >= size) return meta;
    }
  } finally {
    await file.close();
  }
}

async function writeAtomically(folder: string, name: string, bytes: Uint8Array): Promise<void> {
  await mkdir(folder, { recursive: true });
  const temporary = join(folder, `.${name}.tmp`);
  const file = await open(temporary, 'wx');
  try {
    try {
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, join(folder, name));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await syncFolder(folder);
}

/** Makes the new name last. Windows and some file systems cannot, and the file is whole anyway. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder).catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}
