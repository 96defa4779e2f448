// Saves to bytes and back.

import { consuming, Engine } from './engine.js';
import { type Finding, misuse, SovError } from './errors.js';
import { capture, checkWorldMap, newMeta, type Parts, saveOf } from './fields.js';
import { remembered } from './origins.js';
import type { Bytes, FormatVersion, Game, Meta, Save } from './types.js';
import { type api, instantiate } from './wasm/saves.js';
import { worlds } from './worlds.js';

export const saves = /* @__PURE__ */ new Engine(
  () => new URL('./wasm/saves_bg.wasm', import.meta.url),
  instantiate,
);

/** What the start of a file tells. */
export interface Summary extends Meta {
  width?: number;
  height?: number;
  base?: { kind: 'seed' | 'save' };
}

export interface EncodeOptions {
  /** By default, the version in `save.meta`, or else 1. */
  formatVersion?: FormatVersion;
  /** Writes a version 2 delta, which holds only what differs from the seed's classic world. */
  base?: 'seed';
}

export interface Validation {
  /** Whether no finding is an error. */
  valid: boolean;
  findings: Finding[];
}

export async function bytesOf(bytes: Bytes): Promise<Uint8Array> {
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  if (typeof bytes === 'object' && bytes) {
    if ('arrayBuffer' in bytes) return new Uint8Array(await bytes.arrayBuffer());
    if ('byteLength' in bytes) return new Uint8Array(bytes);
  }
  throw misuse('an ArrayBuffer, a typed array or a Blob', bytes);
}

export function summaryOf(file: api.SaveFile): Summary | null {
  return JSON.parse(file.summary()) as Summary | null;
}

/** Runs `work` on a file and on its base, which is generated if the file is a delta on its seed. */
async function withFile<T>(
  input: Bytes,
  base: Uint8Array | undefined,
  work: (file: api.SaveFile, base: Uint8Array | undefined) => T,
): Promise<T> {
  const bytes = await bytesOf(input);
  const done = await saves.use(({ SaveFile }) =>
    consuming(new SaveFile(bytes), (file) =>
      !base && summaryOf(file)?.base?.kind === 'seed' ? undefined : { result: work(file, base) },
    ),
  );
  if (done) return done.result;
  const generated = await worlds.use((module) => module.seedBase(bytes));
  return saves.use(({ SaveFile }) =>
    consuming(new SaveFile(bytes), (file) => work(file, generated)),
  );
}

/** Decodes a file. `wary` also refuses a zeroed hole in a version 1 file. */
export function read(bytes: Bytes, wary: boolean, base?: Uint8Array): Promise<Save> {
  return withFile(bytes, base, (file, found) =>
    remembered(saveOf(file.decode(found, wary) as Parts, summaryOf(file)?.formatVersion ?? 1)),
  );
}

/** Reads a save of either version, gzipped or not. Only damage to its structure is refused. */
export function decode(bytes: Bytes): Promise<Save> {
  return read(bytes, false);
}

/** Everything that is wrong with a file, which never rejects for damage. */
export async function validate(bytes: Bytes): Promise<Validation> {
  const findings = await withFile(
    bytes,
    undefined,
    (file, base) => JSON.parse(file.findings(base)) as Finding[],
  ).catch((error: unknown) => {
    if (error instanceof SovError && error.finding) return [error.finding];
    throw error;
  });
  return { valid: findings.every(({ severity }) => severity !== 'error'), findings };
}

/** The bytes of a save. One that has not changed since `decode` gives the bytes it came from. */
export async function encode(
  save: Game & { meta?: Partial<Meta>; source?: Save['source'] },
  options: EncodeOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  checkWorldMap(save?.worldMap);
  const version = options.formatVersion ?? (options.base ? 2 : (save.meta?.formatVersion ?? 1));
  const fresh = save.source ? undefined : newMeta(save, version, save.meta?.createdAt);
  const whole = { ...save, meta: { ...fresh, ...save.meta } as Meta };
  if (options.base !== undefined) return encodeOnSeed(whole, options.base, version);
  const hold = capture(whole, version, !saves.isReady);
  return saves.use((module) => consuming(hold(module), (held) => owned(held.encode(version))));
}

async function encodeOnSeed(save: Save, base: string, version: number) {
  if (base !== 'seed' || version !== 2) {
    throw new SovError('misuse', "a delta needs {base: 'seed'} and format version 2");
  }
  // A generated world's short header lacks the recipe, which the base is made from.
  const source = save.source && { ...save.source, gameHeader: undefined };
  const whole = await encode({ ...save, source }, { formatVersion: 1 });
  return worlds.use((module) => owned(module.seedDelta(whole)));
}

/** The modules return each array in a buffer of its own, which their types do not say. */
export function owned(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return bytes as Uint8Array<ArrayBuffer>;
}
