// Saves to bytes and back.

import { type Finding, misuse, SovError } from '../errors.js';
import { describe, type Parts } from '../model/fields.js';
import { differences } from '../model/provinces.js';
import type { Snapshot } from '../model/snapshot.js';
import { consuming, owned } from '../runtime/engine.js';
import type { Bytes, Meta, Validation } from '../types.js';
import type { api } from '../wasm/saves.js';
import type { Context } from './context.js';

/** A file as a job takes it. */
export type Input = Uint8Array | Blob;

/** What the start of a file tells. */
export interface Summary extends Meta {
  width?: number;
  height?: number;
  base?: { kind: 'seed' | 'save' };
}

export function summaryOf(file: api.FileBytes): Summary | null {
  return JSON.parse(file.summary()) as Summary | null;
}

/** Unlike `instanceof`, the tag also knows one from another frame. */
function isBlob(bytes: object): bytes is Blob {
  return /^\[object (Blob|File)]$/.test(Object.prototype.toString.call(bytes));
}

export function inputOf(bytes: Bytes): Input {
  try {
    if (ArrayBuffer.isView(bytes)) {
      return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    }
    if (typeof bytes === 'object' && bytes) {
      if (isBlob(bytes)) return bytes;
      if ('byteLength' in bytes) return new Uint8Array(bytes);
    }
  } catch (cause) {
    // A buffer that was transferred to another thread is left detached.
    throw new SovError('misuse', `the bytes cannot be read: ${String(cause)}`, { cause });
  }
  throw misuse('an ArrayBuffer, a typed array or a Blob', bytes);
}

export async function bytesOf(input: Input): Promise<Uint8Array> {
  if (ArrayBuffer.isView(input)) return input;
  const buffer = await input.arrayBuffer().catch((cause: unknown) => {
    throw new SovError('storage', `the file could not be read: ${String(cause)}`, { cause });
  });
  return new Uint8Array(buffer);
}

/** Runs `work` on a file and on its base, which is generated if the file is a delta on its seed. */
async function withFile<T>(
  { engines: { saves, worlds } }: Context,
  input: Input,
  base: Uint8Array | undefined,
  work: (file: api.FileBytes, base: Uint8Array | undefined) => T,
): Promise<T> {
  const bytes = await bytesOf(input);
  const done = await saves.use(({ FileBytes }) =>
    consuming(new FileBytes(bytes), (file) =>
      !base && summaryOf(file)?.base?.kind === 'seed' ? undefined : { result: work(file, base) },
    ),
  );
  if (done) return done.result;
  const generated = await worlds.use((module) => module.seedBase(bytes));
  return saves.use(({ FileBytes }) =>
    consuming(new FileBytes(bytes), (file) => work(file, generated)),
  );
}

/** Decodes a file. `refuseHoles` is about confirmed holes of zeros in a version 1 file. */
export function decode(
  context: Context,
  input: Input,
  refuseHoles: boolean,
  base?: Uint8Array,
): Promise<Parts> {
  return withFile(context, input, base, (file, found) => {
    const { formatVersion = 1, base: name } = summaryOf(file) ?? {};
    const parts = { ...(file.decode(found, refuseHoles) as Parts), formatVersion };
    return name?.kind === 'seed' ? { ...parts, seedBase: JSON.stringify(name) } : parts;
  });
}

/** Only a file with some sign of a fault needs the generators, to be compared with its seed. */
async function findingsIn({ engines }: Context, input: Input): Promise<Finding[]> {
  const bytes = await bytesOf(input);
  const isSound = await engines.saves.use(({ FileBytes }) =>
    consuming(new FileBytes(bytes), (file) => file.looksSound()),
  );
  return isSound ? [] : engines.checks.use((it) => JSON.parse(it.findings(bytes)) as Finding[]);
}

export async function validate(context: Context, input: Input): Promise<Validation> {
  const findings = await findingsIn(context, input).catch((error: unknown) => {
    if (error instanceof SovError && error.finding) return [error.finding];
    throw error;
  });
  return { valid: findings.every(({ severity }) => severity !== 'error'), findings };
}

/** The description in the start of a file, if its header is all there. */
export function metaIn({ engines }: Context, start: Uint8Array): Promise<Meta | undefined> {
  return engines.saves.use(({ FileBytes }) =>
    consuming(new FileBytes(start), (file) => {
      const [summary, header] = [summaryOf(file), file.readableHeader()];
      if (!summary || !header) return undefined;
      return { ...describe(header).meta, formatVersion: summary.formatVersion };
    }),
  );
}

/** The JSON of a snapshot's header values, with its nations' provinces. */
export function fieldsWithProvinces({ fields, provinces, layers }: Snapshot): string {
  if (!provinces.some(Boolean) || !ArrayBuffer.isView(layers.ownership)) return fields;
  const values = JSON.parse(fields) as { nations: object[] };
  for (const [index, difference] of differences(provinces, layers.ownership).entries()) {
    if (difference) Object.assign(values.nations[index] as object, { provinces: difference });
  }
  return JSON.stringify(values);
}

/** Copies a snapshot into a module, with these header values. */
export function hold(module: typeof api, snapshot: Snapshot, fields: string): api.HeldSave {
  const { original, fieldsAsRead, layers, trailing } = snapshot;
  return new module.HeldSave(fields, original, fieldsAsRead, layers, trailing);
}

/** If the module is ready, the layers are read before this returns. */
export function encode({ engines }: Context, snapshot: Snapshot): Promise<Uint8Array<ArrayBuffer>> {
  return engines.saves.use((module) =>
    consuming(hold(module, snapshot, fieldsWithProvinces(snapshot)), (held) =>
      owned(held.encode(snapshot.meta.formatVersion)),
    ),
  );
}

export async function encodeOnSeed(
  context: Context,
  snapshot: Snapshot,
  seedBase: string | undefined,
): Promise<Uint8Array<ArrayBuffer>> {
  const meta = { ...snapshot.meta, formatVersion: 1 };
  const whole = await encode(context, { ...snapshot, meta });
  return context.engines.worlds.use((module) => owned(module.seedDelta(whole, seedBase)));
}
