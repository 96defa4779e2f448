// When changes are written: at once while that is quick, and always before the page can end.

/** Writing may take one part in this many of the time, once a write is long enough to notice. */
const [TIME_SHARE, NOTICEABLE_MS] = [20, 1];

/** The writes that must not wait once the page is hidden. */
const waiting = new Set<() => void>();
let isClosing = false;

/** Whether the page may be ended or frozen before a timer could fire. */
export function mayEndSoon(): boolean {
  return isClosing || globalThis.document?.visibilityState === 'hidden';
}

export function writeAllWaiting(): void {
  for (const write of Array.from(waiting)) write();
}

function onPageTransition({ type }: Event): void {
  isClosing = type === 'pagehide';
  writeAllWaiting();
}

/** Calls one writer. */
export class Schedule {
  readonly #write: () => void;
  #isQueued = false;
  #lastWriteMs = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(write: () => void) {
    this.#write = write;
    // These reach the window after the document, and so after the game's own handlers there.
    globalThis.addEventListener?.('visibilitychange', writeAllWaiting);
    globalThis.addEventListener?.('pagehide', onPageTransition);
    globalThis.addEventListener?.('pageshow', onPageTransition);
  }

  soon(): void {
    this.onLeaving();
    if (this.#isQueued) return;
    if (this.#lastWriteMs >= NOTICEABLE_MS && !mayEndSoon()) {
      this.#timer ??= setTimeout(this.#write, this.#lastWriteMs * TIME_SHARE);
      return;
    }
    this.#isQueued = true;
    queueMicrotask(() => {
      this.#isQueued = false;
      if (waiting.has(this.#write)) this.#write();
    });
  }

  onLeaving(): void {
    waiting.add(this.#write);
  }

  /** Notes that nothing is waiting any more, and how long the write took if there was one. */
  done(writeMs = this.#lastWriteMs): void {
    waiting.delete(this.#write);
    clearTimeout(this.#timer);
    [this.#timer, this.#lastWriteMs] = [undefined, writeMs];
  }
}
