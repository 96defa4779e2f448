// Keeps tabs from erasing each other's edits to one key of localStorage.
//
// Each tab has its own copy of localStorage, which hears of another's write a moment later. So a
// tab can write over an edit that it has not seen, even under a Web Lock, and a closing page cannot
// wait for a lock at all. Instead each write comes with a notice of the edits in it, under a second
// key that is removed at once. `storage` events bring notices and writes in order, so every tab
// knows the last edit of each flag or item, and puts back any that a write has dropped.

import { randomSuffix } from '../model/meta.js';

/** The key of one flag or item, and its new value or `null`. Only the module reads either. */
export type Edit = [key: string, value: string | null];

/** A time and a tab's id. The later of two is the greater. */
type Stamp = string;

type StampedEdit = [...Edit, Stamp];

interface History {
  edits: StampedEdit[];
  /** When all was last replaced. Earlier edits no longer count. */
  replacedAt: Stamp;
}

interface Notice extends History {
  /** A tab that is `new` is answered and answers back, so that each knows that the other hears it. */
  tab: 'new' | 'answering' | 'open' | 'closing';
}

/** What a tab knew before it found a text of this length, from a writer that it did not know. */
interface SetAside extends History {
  length: number;
  replacement: string | undefined;
}

const [TIME_DIGITS, MOST_SET_ASIDE] = [15, 32];

/** Held weakly, so that a state which the game has dropped can go. */
const inThisPage = new Set<WeakRef<Tabs>>();
let isClosing = false;

function everyInThisPage(): Tabs[] {
  for (const ref of inThisPage) if (!ref.deref()) inThisPage.delete(ref);
  return Array.from(inThisPage, (ref) => ref.deref() as Tabs);
}

/** What this tab knows of the edits that all tabs have made to one key. */
export class Tabs {
  readonly #storage: Storage;
  readonly #key: string;
  readonly #onWrite: () => void;
  readonly #id = randomSuffix();
  readonly #edits = new Map<string, [value: string | null, stamp: Stamp]>();
  /** The notice keys of the other open tabs, and of those that are in the middle of a write. */
  readonly #others = new Set<string>();
  readonly #writing = new Set<string>();
  #setAside: SetAside[] = [];
  /** Until then, a tab may have started listening between a notice and its write. */
  #isAnswered = false;
  #time = 0;
  #replacedAt = '';
  #replacement: string | undefined;
  /** The last text that another tab wrote with a notice, and the last without. */
  #announced: string | null = null;
  #unexplained: string | null = null;

  /** `onWrite` hears that something else has written the key. */
  constructor(storage: Storage, key: string, onWrite: () => void) {
    this.#storage = storage;
    this.#key = key;
    this.#onWrite = onWrite;
    inThisPage.add(new WeakRef(this));
    globalThis.addEventListener?.('storage', Tabs.#onStorage);
    globalThis.addEventListener?.('pagehide', Tabs.#onPageHide);
    globalThis.addEventListener?.('pageshow', Tabs.#onPageShow);
    this.#announce([], 'new');
  }

  /** The last edit of each flag or item that any tab has made since this one loaded. */
  get edits(): Edit[] {
    return Array.from(this.#edits, ([key, [value]]) => [key, value]);
  }

  /** The text that those edits lie on, if this tab was the last to replace everything. */
  get replacement(): string | undefined {
    return this.#replacement;
  }

  get hasNothingToRestore(): boolean {
    return this.#edits.size === 0 && this.#replacement === undefined;
  }

  /**
   * Notes a text that this tab did not write. With no other tab known, the page's own code has
   * replaced everything, or else a tab has just opened and its events are on their way.
   */
  found(stored: string | null): void {
    if (stored === null) return this.#forget();
    if (this.#others.size > 0 || stored === this.#announced) return;
    this.#putAside(stored);
  }

  /** Stops restoring edits, unless `text` turns out to be another tab's. */
  #putAside(stored: string): void {
    if (this.hasNothingToRestore) return;
    const edits = Array.from(this.#edits, ([key, edit]): StampedEdit => [key, ...edit]);
    const [replacedAt, replacement] = [this.#replacedAt, this.#replacement];
    const aside = { length: stored.length, edits, replacedAt, replacement };
    this.#setAside = [...this.#setAside, aside].slice(-MOST_SET_ASIDE);
    this.#edits.clear();
    this.#replacement = undefined;
  }

  /** Notes that a text is another tab's, and takes back what was set aside for it. */
  #explain(text: string | null): void {
    if (text === null) return;
    [this.#announced, this.#unexplained] = [text, null];
    for (const aside of this.#setAside.filter(({ length }) => length === text.length)) {
      this.#learn(aside);
      if (aside.replacedAt === this.#replacedAt) this.#replacement ??= aside.replacement;
      this.#setAside.splice(this.#setAside.indexOf(aside), 1);
      this.#onWrite();
    }
  }

  /** Writes a text that holds these new edits, and again the earlier ones with the keys `restored`. */
  write(text: string, edits: Edit[], restored: Iterable<string>, replacesAll: boolean): void {
    if (replacesAll) this.#forget(text);
    const stamp = this.#stamp();
    for (const [key, value] of edits) this.#edits.set(key, [value, stamp]);
    const told = [...new Set([...edits.map(([key]) => key), ...restored])].flatMap((key) => {
      const edit = this.#edits.get(key);
      return edit ? [[key, ...edit] as StampedEdit] : [];
    });
    // Near the quota, the text may fit only without its notice.
    if (!this.#announce(told, 'open', text)) this.#set(this.#key, text);
  }

  /** Says whether the notice was posted, and `text` written. */
  #announce(edits: StampedEdit[], tab: Notice['tab'], text?: string): boolean {
    const key = `${this.#key}:sov-save:${this.#id}`;
    const notice = { edits, replacedAt: this.#replacedAt, tab: isClosing ? 'closing' : tab };
    try {
      this.#set(key, JSON.stringify(notice));
      if (text !== undefined) this.#set(this.#key, text);
      return true;
    } catch {
      return false;
    } finally {
      this.#set(key, null);
    }
  }

  /** A page gets no events for its own writes, so its other users of the key are told here. */
  #set(key: string, value: string | null): void {
    if (value === null) this.#storage.removeItem(key);
    else this.#storage.setItem(key, value);
    for (const other of everyInThisPage()) {
      if (other !== this && other.#storage === this.#storage) other.#hear(key, value, false);
    }
  }

  #hear(key: string | null, value: string | null, isFromAnotherTab: boolean): void {
    if (key === null || key === this.#key) {
      if (isFromAnotherTab) this.#hearWrite(value);
      else if (this.#writing.size === 0) this.#forget();
      this.#onWrite();
    } else if (key.startsWith(`${this.#key}:sov-save:`)) {
      if (value === null) {
        // The end of a notice that this tab missed explains the write before it.
        if (!this.#writing.delete(key)) this.#explain(this.#unexplained);
        return;
      }
      const notice = JSON.parse(value) as Notice;
      this.#writing.add(key);
      this.#learn(notice);
      if (!isFromAnotherTab) return;
      if (notice.tab === 'closing') this.#others.delete(key);
      else this.#others.add(key);
      const isFirstAnswer = notice.tab === 'answering' && !this.#isAnswered;
      this.#isAnswered ||= isFirstAnswer;
      if (notice.tab === 'new' || isFirstAnswer) this.#announce([], 'answering');
    }
  }

  #hearWrite(text: string | null): void {
    if (this.#writing.size > 0) return this.#explain(text);
    if (text !== null && !this.#isAnswered) return this.#putAside((this.#unexplained = text));
    // The writer's own page has had no event, and learns from this notice that all is replaced.
    this.#forget();
    this.#announce([], 'open');
  }

  #learn({ edits, replacedAt }: History): void {
    this.#keepUpWith(replacedAt);
    if (replacedAt > this.#replacedAt) {
      [this.#replacedAt, this.#replacement] = [replacedAt, undefined];
      for (const [key, [, stamp]] of this.#edits) if (stamp < replacedAt) this.#edits.delete(key);
    }
    for (const [key, value, stamp] of edits) {
      this.#keepUpWith(stamp);
      const known = this.#edits.get(key)?.[1] ?? this.#replacedAt;
      if (stamp > known) this.#edits.set(key, [value, stamp]);
    }
  }

  #forget(replacement?: string): void {
    this.#edits.clear();
    [this.#replacedAt, this.#replacement] = [this.#stamp(), replacement];
  }

  /** Later than every stamp that this tab has seen, whatever the clock does. */
  #stamp(): Stamp {
    this.#time = Math.max(Date.now(), this.#time + 1);
    return String(this.#time).padStart(TIME_DIGITS, '0') + this.#id;
  }

  #keepUpWith(stamp: Stamp): void {
    this.#time = Math.max(this.#time, Number(stamp.slice(0, TIME_DIGITS)));
  }

  static #onStorage({ storageArea, key, newValue }: StorageEvent): void {
    for (const tabs of everyInThisPage()) {
      if (tabs.#storage === storageArea) tabs.#hear(key, newValue, true);
    }
  }

  static #onPageHide(): void {
    isClosing = true;
    for (const tabs of everyInThisPage()) if (tabs.#others.size > 0) tabs.#announce([], 'closing');
  }

  /** A page that comes back from the browser's history has missed events. */
  static #onPageShow({ persisted }: PageTransitionEvent): void {
    isClosing = false;
    for (const tabs of persisted ? everyInThisPage() : []) {
      tabs.#forget();
      tabs.#others.clear();
      tabs.#writing.clear();
      tabs.#isAnswered = false;
      tabs.#announce([], 'new');
      tabs.#onWrite();
    }
  }
}

/** Whether the page may be ended or frozen before a timer could fire. */
export function mayEndSoon(): boolean {
  return isClosing || globalThis.document?.visibilityState === 'hidden';
}
