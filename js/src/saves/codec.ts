// Saves to bytes and back.

import { SovError } from '../errors.js';
import { type Input, inputOf } from '../jobs/files.js';
import { copyOf } from '../model/arrays.js';
import { checkWorldMap, type Parts, saveOf } from '../model/fields.js';
import { newMeta } from '../model/meta.js';
import { rememberLoaded } from '../model/loaded-saves.js';
import { restoreProvinces } from '../model/provinces.js';
import { snapshotOf } from '../model/snapshot.js';
import type { Bytes, FormatVersion, Game, Meta, Save, Validation } from '../types.js';
import { Thread } from './thread.js';

export const filesThread = /* @__PURE__ */ new Thread();

export interface EncodeOptions {
  /** By default, the version in `save.meta`, or else 1. */
  formatVersion?: FormatVersion;
  /** Writes a version 2 delta, which holds only what differs from the seed's classic world. */
  base?: 'seed';
}

/** A caller's file as a job may take it. A `Blob` needs no copy. */
export function fileFor(thread: Thread, bytes: Bytes): Input {
  const input = inputOf(bytes);
  return ArrayBuffer.isView(input) && thread.needsCopy() ? copyOf(input) : input;
}

/** The save that a game gets for what a job has read. */
export async function loaded(parts: Parts): Promise<Save> {
  const save = saveOf(parts);
  await restoreProvinces(save);
  return rememberLoaded(save);
}

/** Reads a save of either version, gzipped or not. Only damage to its structure is refused. */
export async function decode(bytes: Bytes): Promise<Save> {
  return loaded(await filesThread.run('decode', [fileFor(filesThread, bytes), false]));
}

/** Everything that is wrong with a file, which never rejects for damage. */
export async function validate(bytes: Bytes): Promise<Validation> {
  return filesThread.run('validate', [fileFor(filesThread, bytes)]);
}

/** The bytes of a save. One that has not changed since `decode` gives the bytes it came from. */
export async function encode(
  save: Game & { meta?: Partial<Meta>; source?: Save['source'] },
  options: EncodeOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  checkWorldMap(save?.worldMap);
  const { base, formatVersion = base ? 2 : (save.meta?.formatVersion ?? 1) } = options ?? {};
  if (base !== undefined && (base !== 'seed' || formatVersion !== 2)) {
    throw new SovError('misuse', "a delta needs {base: 'seed'} and format version 2");
  }
  const fresh = save.source ? undefined : newMeta(save, formatVersion, save.meta?.createdAt);
  const meta = { ...fresh, ...save.meta, formatVersion } as Meta;
  const snapshot = snapshotOf({ ...save, meta }, filesThread.needsCopy('saves'));
  return base
    ? filesThread.run('encodeOnSeed', [snapshot, save.source?.seedBase])
    : filesThread.run('encode', [snapshot]);
}
