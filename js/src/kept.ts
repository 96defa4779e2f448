// What `sov-save/state` and `sov-save/items` share: their module, and a text kept in localStorage.

import { Engine } from './engine.js';
import { misuse, SovError, storageError } from './errors.js';
import { instantiate } from './wasm/rules.js';

export const rules = /* @__PURE__ */ new Engine(
  () => new URL('./wasm/rules_bg.wasm', import.meta.url),
  instantiate,
);

/** The part of `localStorage` that is used. */
export interface TextStorage {
  getItem(key: string): string | null;
  setItem(key: string, text: string): void;
}

export interface KeptOptions {
  /** By default `localStorage`, where there is one. With `null`, nothing is read or written. */
  storage?: TextStorage | null;
  /** By default, the game's own. */
  key?: string;
  /** Hears of an automatic write that failed, in place of the console. The next change retries. */
  onError?: (error: unknown) => void;
}

/** Writing may take one part in this many of the time, once a write is long enough to notice. */
const [TIME_SHARE, NOTICEABLE_MS] = [20, 1];

/** Every text with changes that are not yet written. */
const pending = new Set<Kept>();

function flushAll(): void {
  for (const kept of pending) kept.flush();
}

function usualStorage(): TextStorage | null {
  return typeof globalThis.localStorage?.getItem === 'function' ? globalThis.localStorage : null;
}

/** One key of a storage. Changes are written soon, and at the latest when the page is hidden. */
export class Kept {
  readonly #storage: TextStorage | null;
  readonly #key: string;
  readonly #onError: (error: unknown) => void;
  #spell: (() => string) | undefined;
  #written: string | undefined;
  #lastWriteMs = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(usualKey: string, { storage, key = usualKey, onError = console.error }: KeptOptions) {
    this.#storage = storage === undefined ? inStorage(usualStorage) : storage;
    this.#key = key;
    this.#onError = onError;
  }

  /** The stored text, if there is any. From now on, `spell` gives what to write. */
  open(spell: () => string): string | undefined {
    flushAll();
    this.#spell = spell;
    const stored = inStorage(() => this.#storage?.getItem(this.#key));
    this.#written = stored?.trim() ? stored : undefined;
    return this.#written;
  }

  changed(): void {
    if (!this.#storage || pending.has(this)) return;
    pending.add(this);
    if (this.#lastWriteMs < NOTICEABLE_MS) {
      queueMicrotask(() => this.flush());
    } else {
      this.#timer = setTimeout(() => this.flush(), this.#lastWriteMs * TIME_SHARE);
      globalThis.addEventListener?.('pagehide', flushAll);
      globalThis.document?.addEventListener('visibilitychange', flushAll);
    }
  }

  flush(): void {
    try {
      if (pending.has(this)) this.write();
    } catch (error) {
      this.#onError(error);
    }
  }

  write(): void {
    pending.delete(this);
    clearTimeout(this.#timer);
    const storage = this.#storage;
    if (!storage || !this.#spell) {
      throw new SovError('unavailable', 'there is no localStorage here; pass a `storage`');
    }
    const start = performance.now();
    const latest = this.#spell();
    if (latest !== this.#written) inStorage(() => storage.setItem(this.#key, latest));
    this.#written = latest;
    this.#lastWriteMs = performance.now() - start;
  }
}

function inStorage<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw storageError(error);
  }
}

/** A module reads whatever it is passed as the type that it expects, so arguments are checked. */
export function text(value: string, what: string): string {
  if (typeof value !== 'string') throw misuse(`a string for ${what}`, value);
  return value;
}

export function finite(value: number, what: string): number {
  if (!Number.isFinite(value)) throw misuse(`a finite number for ${what}`, value);
  return value;
}

/** A file's text, whether it is given as such or already parsed. Node.js keeps a byte order mark. */
export function textOf(value: string | object, what: string): string {
  if (typeof value === 'string') return value.replace(/^\uFEFF/, '');
  if (typeof value !== 'object' || !value) throw misuse(`an object or a text for ${what}`, value);
  return JSON.stringify(value);
}
