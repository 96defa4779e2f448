// A state or a moved list in a module's memory, kept in step with its text in a storage.

import { checkFunction, misuse, SovError } from '../errors.js';
import { optionalText, type Rules } from '../rules.js';
import { guarded } from '../runtime/engine.js';
import type { Edit } from './history.js';
import { inStorage, StorageKey, type Stored, type TextStorage } from './key.js';
import { mayEndSoon, Schedule, writeAllWaiting } from './schedule.js';
import { haveWritesReachedAll } from './tabs.js';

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
  /** The changes since the last call. */
  update(): string;
  toText(): string;
}

/** Lays this tab's edits over what a storage holds, and takes in those of others. */
export class StoredText<H extends Held> {
  readonly onError: (error: unknown) => void;
  #held: H;
  readonly #reopen: () => H;
  readonly #key: StorageKey | undefined;
  readonly #schedule = new Schedule(() => this.#writeByItself());
  /** What `#held` was last in step with, the last that was unreadable, and the last with no room. */
  #merged: Stored | undefined;
  #damaged: Stored | undefined;
  #full: Stored | undefined;
  /** What is not yet written: a `replace`, the edits since, and any that a crossing write dropped. */
  #replacement: string | undefined;
  readonly #edits = new Map<Edit[0], Edit[1]>();
  #isBehind = false;
  #isChanged = false;
  #isWriting = false;
  #isTidying = false;

  constructor(
    usualKey: string,
    options: StorageOptions,
    rules: Rules,
    open: (module: Rules['module'], stored?: string) => H,
  ) {
    this.onError = options.onError ?? console.error;
    checkFunction(this.onError, 'onError');
    this.#key = keyIn(options, usualKey);
    writeAllWaiting();
    const stored = this.#key?.read();
    this.#held = guarded(() => open(rules.module, unlessBlank(stored?.base)));
    this.#reopen = () => open(rules.another());
    if (stored && (stored.edits.length > 0 || stored.isOutdated)) this.#merge(stored);
    this.#merged = stored;
    guarded(() => this.#held.update());
    void this.#tidy();
  }

  /** The module's object, with all that other tabs are known to have written. */
  get held(): H {
    if (this.#key?.isStale) this.#catchUp();
    return this.#held;
  }

  /** The same, after reading a storage that has no events again. */
  reread(): H {
    if (!this.#key?.hasEvents) this.#catchUp();
    return this.held;
  }

  /** Runs an edit, and sees that it is written. */
  edit<T>(work: (held: H) => T): T {
    // The page's own code may have set the key, for which there is no event.
    if (!this.#isChanged) this.#catchUp();
    const result = guarded(() => work(this.held));
    if (this.#key && mayEndSoon()) this.#collectEdits();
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

  write(): void {
    const key = this.#key;
    if (!key) throw new SovError('unavailable', 'there is no localStorage here; pass a `storage`');
    const start = performance.now();
    // Firefox stops a running script once as a tab closes, without running its `finally`. That
    // leaves the module in the middle of a call, so another takes its place and writes again.
    const wasStopped = this.#isWriting;
    this.#isWriting = this.#isChanged = true;
    if (mayEndSoon()) queueMicrotask(() => this.#isWriting && this.#writeByItself());
    let stored: Stored | undefined;
    try {
      this.#full = undefined;
      if (wasStopped) this.#held = guarded(this.#reopen);
      stored = key.read();
      if (wasStopped || this.#isNews(stored)) this.#merge(stored);
      this.#collectEdits();
      const text = guarded(() => this.#held.toText());
      if (text !== stored.base || this.#isBehind || this.#replacement !== undefined) {
        this.#merged = key.write(text, [...this.#edits], this.#replacement);
      }
      [this.#replacement, this.#isBehind] = [undefined, false];
      this.#edits.clear();
    } catch (error) {
      if (error instanceof SovError && error.code === 'quota') this.#full = stored;
      throw error;
    } finally {
      this.#isChanged = this.#isWriting = false;
      this.#schedule.done(performance.now() - start);
      if (this.#full) this.#schedule.onLeaving();
    }
    void this.#tidy();
  }

  #changed(): void {
    if (!this.#key) return;
    this.#isChanged = true;
    this.#schedule.soon();
  }

  /** A change that did not fit is tried again in silence, unless that could undo a later write. */
  #writeByItself(): void {
    const isRetry = !this.#isChanged;
    try {
      if (!isRetry || this.#key?.read() === this.#full) this.write();
      else this.#schedule.done();
    } catch (error) {
      if (!isRetry) this.onError(error);
    }
  }

  #collectEdits(): void {
    const edits = JSON.parse(guarded(() => this.#held.takeEdits())) as Edit[];
    for (const [key, value] of edits) this.#edits.set(key, value);
  }

  #isNews(stored: Stored): boolean {
    return stored !== this.#merged && this.#replacement === undefined;
  }

  /** Takes in what is stored, under this tab's own edits. */
  #merge(stored: Stored): void {
    this.#collectEdits();
    const { base, edits } =
      this.#replacement === undefined ? stored : { base: this.#replacement, edits: [] };
    const all = JSON.stringify([...edits, ...this.#edits]);
    const lacking = guarded(() => this.#held.rebase(unlessBlank(base), all));
    this.#merged = stored;
    this.#isBehind = stored.isOutdated || lacking.some((position) => position < edits.length);
    if (this.#isBehind) this.#changed();
  }

  /** Reads the storage. Damage is reported once, and the game goes on with what it had. */
  #catchUp(): Stored | undefined {
    let stored: Stored | undefined;
    try {
      stored = this.#key?.read();
      if (stored && stored !== this.#damaged && this.#isNews(stored)) this.#merge(stored);
    } catch (error) {
      this.#damaged = stored;
      this.onError(error);
    }
    return stored;
  }

  /** Puts back what a crossing write has dropped, and then drops the notes that no tab needs. */
  async #tidy(): Promise<void> {
    const stamp = this.#key?.lastNoted;
    if (stamp === undefined || this.#isTidying) return;
    this.#isTidying = true;
    const hasReachedAll = await haveWritesReachedAll();
    this.#isTidying = false;
    const isWhole = this.#catchUp() === this.#merged && !this.#isBehind;
    if (hasReachedAll && isWhole) this.#key?.dropNotes(stamp);
    if (this.#key?.lastNoted !== stamp) void this.#tidy();
  }
}

function keyIn(options: StorageOptions, usualKey: string): StorageKey | undefined {
  const { storage = inStorage(usualStorage) } = options;
  const key = optionalText(options.key, 'key') ?? usualKey;
  if (storage === null) return undefined;
  if (typeof storage.getItem !== 'function' || typeof storage.setItem !== 'function') {
    throw misuse('a storage with getItem and setItem', storage);
  }
  return new StorageKey(storage, key);
}

function usualStorage(): TextStorage | null {
  return typeof globalThis.localStorage?.getItem === 'function' ? globalThis.localStorage : null;
}

function unlessBlank(text: string | undefined): string | undefined {
  return text?.trim() ? text : undefined;
}
