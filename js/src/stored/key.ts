// One key of a storage, written so that no tab erases another's edits.
//
// Each tab has its own copy of localStorage, which hears of another's write a moment later. So a
// tab can write over an edit that it has not seen, even under a Web Lock, and a closing page cannot
// wait for a lock at all. But writes to different keys never collide, and each tab's arrive in
// order. So a write first stores a note, under a new key: the recent history, and a digest of the
// text. What the key means is then its text with the edits of all notes laid over it, whichever
// write came last and whether or not its tab is still open. A text that no note has the digest of
// was set by other code, and replaces everything.
//
// inspect/src/profile/notes.rs reads notes by the same rule, for `sov extract`.

import { misuse, storageError } from '../errors.js';
import { randomSuffix } from '../model/meta.js';
import type { Edit, History, Stamp } from './history.js';
import { joined, NO_HISTORY, shortened, since, stampAfter, written } from './history.js';
import { noteWrite, writesTo } from './tabs.js';

/** The part of `localStorage` that is used. */
export interface TextStorage {
  getItem(key: string): string | null;
  setItem(key: string, text: string): void;
}

/** What a key means: `base` with `edits` laid over it. */
export interface Stored {
  base: string;
  edits: Edit[];
  /** Whether a write has crossed a replacement, so that the key's own text is not `base`. */
  isOutdated: boolean;
}

interface Note extends History {
  /** The digests of the text that it comes with, and of the one that was there before. */
  digest: string;
  before: string;
}

/** Stands between a key and a stamp, in the key of a note. */
const NOTE = ':sov-save:';

/** Ends a key that stands beside a note until its text is stored. Others must leave that note. */
const UNFINISHED = ':unfinished';

export class StorageKey {
  readonly #storage: TextStorage;
  /** Only a browser's own storages have a copy in each tab, and need notes. */
  readonly #shared: Storage | undefined;
  readonly #key: string;
  readonly #notePrefix: string;
  readonly #tab = randomSuffix();
  /** All as of the last read or write. */
  #text: string | null | undefined;
  #digest = '';
  #noteKeys: string[] = [];
  #history = NO_HISTORY;
  #stored: Stored = { base: '', edits: [], isOutdated: false };
  #latest: Stamp = '';
  #writes = 0;

  constructor(storage: TextStorage, key: string) {
    [this.#storage, this.#key, this.#notePrefix] = [storage, key, key + NOTE];
    if (typeof Storage === 'function' && storage instanceof Storage) this.#shared = storage;
  }

  get hasEvents(): boolean {
    return this.#shared !== undefined;
  }

  /** Whether an event has told of a write since the last read. */
  get isStale(): boolean {
    return this.hasEvents && this.#writes !== writesTo(this.#key);
  }

  /** The stamp of the last write, while any note is left. */
  get lastNoted(): Stamp | undefined {
    return this.#noteKeys.length > 0 ? this.#latest : undefined;
  }

  /** Gives the same object as before if nothing has changed. */
  read(): Stored {
    if (this.#shared) this.#writes = writesTo(this.#key);
    const text = inStorage(() => this.#storage.getItem(this.#key)) ?? null;
    if (text !== null && typeof text !== 'string') {
      throw misuse("a string or null, and no promise, from the storage's getItem", text);
    }
    const noteKeys = this.#listNotes();
    if (text === this.#text && noteKeys.join() === this.#noteKeys.join()) return this.#stored;

    const lastNote = this.#stampOf(noteKeys.at(-1) ?? '');
    if (lastNote > this.#latest) this.#latest = lastNote;
    this.#digest = this.#shared ? digestOf(text ?? '') : '';
    const { history, isOutdated } = this.#historyOf(text ?? '', noteKeys, lastNote);
    const base = isOutdated ? history.replacement : (text ?? '');
    this.#stored = { base, edits: history.edits.map(([key, value]) => [key, value]), isOutdated };
    [this.#text, this.#noteKeys, this.#history] = [text, noteKeys, history];
    return this.#stored;
  }

  /** Stores a text: what `read` has just given, or else `replacement`, with `edits` laid over it. */
  write(text: string, edits: Edit[], replacement: string | undefined): Stored {
    const shared = this.#shared;
    if (shared) {
      this.#latest = stampAfter(this.#latest, this.#tab);
      const all = joined([this.#history, written(this.#latest, edits, replacement)]);
      const history = shortened(all, this.#latest);
      const note = { ...history, digest: digestOf(text), before: this.#digest };
      const isNoted = inStorage(() => this.#writeNoted(shared, text, note));
      if (!isNoted) inStorage(() => this.#writeAlone(shared, text));
      [this.#digest, this.#history] = [note.digest, isNoted ? history : NO_HISTORY];
      noteWrite(this.#key);
      this.#writes = writesTo(this.#key);
    } else {
      inStorage(() => this.#storage.setItem(this.#key, text));
    }
    this.#stored = { base: text, edits: [], isOutdated: false };
    [this.#text, this.#noteKeys] = [text, this.#listNotes()];
    return this.#stored;
  }

  /** Lets go of the history up to `stamp`, once the text holds it and every tab has seen it. */
  dropNotes(stamp: Stamp): void {
    for (const key of this.#noteKeys)
      if (this.#stampOf(key) <= stamp) this.#shared?.removeItem(key);
    [this.#noteKeys, this.#history] = [this.#listNotes(), since(this.#history, stamp)];
  }

  /** What the notes say of the text that has just been read. */
  #historyOf(text: string, keys: string[], lastNote: Stamp) {
    const notes = keys.flatMap((key) => {
      const note = noteIn(this.#storage.getItem(key));
      return note ? [{ ...note, isFinished: !keys.includes(key + UNFINISHED) }] : [];
    });
    const ofText = notes.filter(({ digest }) => digest === this.#digest);
    const awaitsText = notes.some(
      ({ isFinished, before }) => !isFinished && before === this.#digest,
    );
    if (notes.length > 0 && ofText.length === 0 && !awaitsText) {
      // Tabs that find the same text of other code must agree on when it came: after the last note.
      return { history: written(`${lastNote}+`, [], text), isOutdated: false };
    }
    const history = joined(notes);
    const isOutdated =
      history.replacedAt !== '' && ofText.every((it) => it.replacedAt < history.replacedAt);
    return { history, isOutdated };
  }

  /** The new note has all that the earlier ones have, and takes their place. Says whether it fit. */
  #writeNoted(storage: Storage, text: string, note: Note): boolean {
    const noteKey = this.#notePrefix + this.#latest;
    const keys = this.#noteKeys;
    const finished = keys.filter(
      (it) => !it.endsWith(UNFINISHED) && !keys.includes(it + UNFINISHED),
    );
    try {
      storage.setItem(noteKey + UNFINISHED, '');
      storage.setItem(noteKey, JSON.stringify(note));
      storage.setItem(this.#key, text);
      for (const key of finished) storage.removeItem(key);
      return true;
    } catch {
      storage.removeItem(noteKey);
      return false;
    } finally {
      storage.removeItem(noteKey + UNFINISHED);
    }
  }

  /** Near the quota, the text may fit only without the notes of any key. If not even so, they stay. */
  #writeAlone(storage: Storage, text: string): void {
    const notes = Object.entries<string>(storage).filter(([key]) => key.includes(NOTE));
    for (const [key] of notes) storage.removeItem(key);
    try {
      storage.setItem(this.#key, text);
    } catch (error) {
      for (const [key, note] of notes) storage.setItem(key, note);
      throw error;
    }
  }

  #listNotes(): string[] {
    const keys = inStorage(() => Object.keys(this.#shared ?? {}));
    return keys.filter((key) => key.startsWith(this.#notePrefix)).toSorted();
  }

  #stampOf(noteKey: string): Stamp {
    return noteKey.slice(this.#notePrefix.length).replace(UNFINISHED, '');
  }
}

function noteIn(json: string | null): Note | undefined {
  try {
    const note = JSON.parse(json ?? '') as Note;
    return note.edits.every(Array.isArray) ? note : undefined;
  } catch {
    return undefined;
  }
}

/** A text's length and its FNV-1a hash. */
function digestOf(text: string): string {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return `${text.length} ${hash >>> 0}`;
}

export function inStorage<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw storageError(error);
  }
}
