// A state or a moved list as one text in a storage, which other tabs may be writing too.

import { checkFunction, misuse, SovError, storageError } from '../errors.js';
import type { Rules } from '../rules.js';
import { guarded } from '../runtime/engine.js';
import { type Edit, mayEndSoon, Tabs } from './tabs.js';

/** The part of `localStorage` that is used. */
export interface TextStorage {
  getItem(key: string): string | null;
  setItem(key: string, text: string): void;
}

export interface StorageOptions {
  /** By default `localStorage`, where there is one. With `null`, nothing is read or written. */
  storage?: TextStorage | null;
  /** By default, the game's own. */
  key?: string;
  /**
   * Hears, in place of the console, of an automatic write that failed and of damage in what is
   * stored. The next change retries, and after a full storage, so does hiding the page.
   */
  onError?: (error: unknown) => void;
}

/** What a module holds of the text. Edits cross as the JSON of a list. */
export interface Held {
  /** The edits since the last call. */
  takeEdits(): string;
  /** Becomes `stored` with `edits` laid over it, and gives the positions of those that it lacked. */
  rebase(stored: string | undefined, edits: string): Uint32Array;
  toText(): string;
}

/** Writing may take one part in this many of the time, once a write is long enough to notice. */
const [TIME_SHARE, NOTICEABLE_MS] = [20, 1];

/** Every text that has something to write or to look into. */
const pending = new Set<StoredText<Held>>();

/** Every text whose last write did not fit, with what the storage held then. */
const overQuota = new Map<StoredText<Held>, string | null>();

function flushAll(): void {
  for (const [text, stored] of Array.from(overQuota)) text.retryOn(stored);
  for (const text of Array.from(pending)) text.flush();
}

function usualStorage(): TextStorage | null {
  return typeof globalThis.localStorage?.getItem === 'function' ? globalThis.localStorage : null;
}

/** One key of a storage. Edits are laid over what it holds, soon and before the page can end. */
export class StoredText<H extends Held> {
  readonly onError: (error: unknown) => void;
  #held: H;
  readonly #reopen: () => H;
  readonly #storage: TextStorage | null;
  readonly #key: string;
  /** Only a browser's own storages have events. */
  readonly #tabs: Tabs | undefined;
  /** What the storage held when it was last read or written, and the last that was unreadable. */
  #text: string | null;
  #damaged: string | null | undefined;
  /** The edits that are not yet written, and the keys of earlier ones that a write has dropped. */
  readonly #edits = new Map<Edit[0], Edit[1]>();
  readonly #dropped = new Set<Edit[0]>();
  /** The text of a `replace` that is not yet written. */
  #replacement: string | undefined;
  #isChanged = false;
  #isWriting = false;
  #isStale = false;
  #isQueued = false;
  #lastWriteMs = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    usualKey: string,
    options: StorageOptions,
    rules: Rules,
    open: (module: Rules['module'], stored?: string) => H,
  ) {
    const { storage = inStorage(usualStorage), key = usualKey } = options;
    const onError = options.onError ?? console.error;
    checkFunction(onError, 'onError');
    if (
      storage !== null &&
      (typeof storage.getItem !== 'function' || typeof storage.setItem !== 'function')
    ) {
      throw misuse('a storage with getItem and setItem', storage);
    }
    [this.#storage, this.#key, this.onError] = [storage, String(key), onError];
    flushAll();
    this.#text = this.#read();
    this.#held = guarded(() => open(rules.module, unlessBlank(this.#text)));
    this.#reopen = () => open(rules.another());
    if (typeof Storage === 'function' && storage instanceof Storage) {
      this.#tabs = new Tabs(storage, this.#key, () => this.#heardWrite());
    }
    // These reach the window after the document, and so after the game's own handlers there.
    globalThis.addEventListener?.('pagehide', flushAll);
    globalThis.addEventListener?.('visibilitychange', flushAll);
  }

  /** The module's object, with all that other tabs are known to have written. */
  get held(): H {
    if (this.#isStale) this.#tryToMerge();
    return this.#held;
  }

  /** The same, after reading a storage that has no events again. */
  reread(): H {
    if (this.#storage && !this.#tabs) this.#tryToMerge();
    return this.held;
  }

  /** Runs an edit, and sees that it is written. */
  edit<T>(work: (held: H) => T): T {
    const result = guarded(() => work(this.held));
    if (this.#storage && mayEndSoon()) this.#collectEdits();
    this.#changed();
    return result;
  }

  /** Runs an edit that replaces everything, whatever the storage holds by then. */
  replace(work: (held: H) => void): void {
    guarded(() => work(this.#held));
    this.#edits.clear();
    this.#replacement = guarded(() => this.#held.toText());
    this.#changed();
  }

  /** Does what is pending, and reports a failure. */
  flush(): void {
    if (!this.#isChanged && this.#isStale) this.#tryToMerge();
    try {
      if (this.#isChanged) this.write();
      else this.#unschedule();
    } catch (error) {
      this.onError(error);
    }
  }

  /** Writes again in case there is room now, unless that could undo what another has since written. */
  retryOn(stored: string | null): void {
    overQuota.delete(this);
    try {
      if (this.#read() === stored) this.write();
    } catch {
      // The first failure has been reported.
    }
  }

  write(): void {
    const storage = this.#storage;
    if (!storage)
      throw new SovError('unavailable', 'there is no localStorage here; pass a `storage`');
    const start = performance.now();
    // Firefox stops a running script once as a tab closes, without running its `finally`. That
    // leaves the module in the middle of a call, so another takes its place and writes again.
    const wasStopped = this.#isWriting;
    this.#isWriting = true;
    if (mayEndSoon()) queueMicrotask(() => this.#isWriting && this.flush());
    let stored: string | null = null;
    try {
      if (wasStopped) this.#held = guarded(this.#reopen);
      this.#collectEdits();
      stored = this.#read();
      this.#merge(stored, wasStopped);
      const [text, replacesAll] = [
        guarded(() => this.#held.toText()),
        this.#replacement !== undefined,
      ];
      if (text !== this.#text || replacesAll || wasStopped) {
        inStorage(() =>
          this.#tabs
            ? this.#tabs.write(text, [...this.#edits], this.#dropped, replacesAll)
            : storage.setItem(this.#key, text),
        );
      }
      [this.#text, this.#replacement] = [text, undefined];
      this.#edits.clear();
      this.#dropped.clear();
      overQuota.delete(this);
    } catch (error) {
      if (error instanceof SovError && error.code === 'quota') overQuota.set(this, stored);
      throw error;
    } finally {
      this.#isChanged = this.#isWriting = false;
      this.#unschedule();
      this.#lastWriteMs = performance.now() - start;
    }
  }

  #read(): string | null {
    const stored = inStorage(() => this.#storage?.getItem(this.#key)) ?? null;
    if (stored === null || typeof stored === 'string') return stored;
    throw misuse("a string or null, and no promise, from the storage's getItem", stored);
  }

  #collectEdits(): void {
    const edits = JSON.parse(guarded(() => this.#held.takeEdits())) as Edit[];
    for (const [key, value] of edits) this.#edits.set(key, value);
  }

  /** Takes in what the storage holds now, under the edits that it should have and has not. */
  #merge(stored: string | null, wasReopened = false): void {
    const isNews = this.#replacement === undefined && (this.#isStale || stored !== this.#text);
    this.#isStale = false;
    if (!isNews && !wasReopened) return;
    if (stored !== this.#text) this.#tabs?.found(stored);
    this.#collectEdits();
    const tabs = this.#replacement === undefined ? this.#tabs : undefined;
    const known = tabs?.edits.filter(([key]) => !this.#edits.has(key)) ?? [];
    const base = this.#replacement ?? tabs?.replacement;
    const edits = JSON.stringify([...known, ...this.#edits]);
    const lacking = guarded(() => this.#held.rebase(base ?? unlessBlank(stored), edits));
    this.#text = stored;
    for (const index of lacking) if (known[index]) this.#dropped.add(known[index][0]);
    if (this.#dropped.size > 0 || base !== undefined) this.#changed();
  }

  /** Damage is reported once, and the game goes on with what it had. */
  #tryToMerge(): void {
    let stored: string | null | undefined;
    try {
      stored = this.#read();
      if (stored !== this.#damaged) this.#merge(stored);
    } catch (error) {
      this.#damaged = stored;
      this.onError(error);
    } finally {
      this.#isStale = false;
    }
  }

  #changed(): void {
    if (!this.#storage) return;
    this.#isChanged = true;
    if (this.#isQueued) return;
    if (this.#lastWriteMs >= NOTICEABLE_MS && !mayEndSoon()) return this.#flushLater();
    this.#isQueued = true;
    pending.add(this);
    queueMicrotask(() => {
      this.#isQueued = false;
      this.flush();
    });
  }

  /** The write is read when the game next asks, or sooner if it may have dropped an edit. */
  #heardWrite(): void {
    this.#isStale = true;
    if (!this.#tabs?.hasNothingToRestore) this.#flushLater();
  }

  #flushLater(): void {
    pending.add(this);
    this.#timer ??= setTimeout(() => this.flush(), this.#lastWriteMs * TIME_SHARE);
  }

  #unschedule(): void {
    pending.delete(this);
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}

function unlessBlank(text: string | null): string | undefined {
  return text?.trim() ? text : undefined;
}

function inStorage<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw storageError(error);
  }
}
