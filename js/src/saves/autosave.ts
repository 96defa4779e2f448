// Periodic, rotating saves in IndexedDB, each a delta on a base that is written once.

import { checkFunction, misuse, SovError } from '../errors.js';
import { newMeta } from '../model/meta.js';
import { withLoadedParts } from '../model/loaded-saves.js';
import { snapshotOf } from '../model/snapshot.js';
import type { Game, Meta } from '../types.js';
import { type DatabaseOptions, databaseOf } from './browser.js';
import { askToPersist } from './persistence.js';
import { Thread } from './thread.js';

export interface AutosaveOptions extends DatabaseOptions {
  /** Milliseconds from the end of one tick to the next: a minute by default, `Infinity` for none. */
  interval?: number;
  /** Whether there is also a tick when the page is hidden, as by default. */
  whenHidden?: boolean;
  /** How many autosaves of this name are kept for each seed, 3 by default. */
  keep?: number;
  /** `Autosave` by default. */
  name?: string;
  /** Hears of each save, with the number of bytes that it wrote. */
  onSave?: (meta: Meta, bytes: number) => void;
  /** Hears of an automatic tick that failed, in place of the console. Later ticks still run. */
  onError?: (error: unknown) => void;
}

export interface Autosave {
  /**
   * Saves the game as it is now, and gives the autosave that holds it, which is an earlier one if
   * nothing has changed. Gives nothing if there was no game to save.
   */
  saveNow: () => Promise<Meta | undefined>;
  /** Ends the ticks, waits for those in progress, and lets go of the base's memory. */
  stop: () => Promise<void>;
}

const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** Starts saving whatever `current` returns. A tick at which it returns nothing is skipped. */
export function startAutosave(
  current: () => Game | null | undefined,
  options: AutosaveOptions = {},
): Autosave {
  const { interval = 60_000, whenHidden = true, keep = 3, name = 'Autosave' } = options ?? {};
  const [onSave, onError] = [options?.onSave, options?.onError ?? console.error];
  const database = databaseOf(options);
  if (typeof current !== 'function') throw misuse('a function that returns the game', current);
  if (onSave) checkFunction(onSave, 'onSave');
  checkFunction(onError, 'onError');
  if (typeof name !== 'string') throw misuse('a string for name', name);
  if (typeof interval !== 'number' || !(interval > 0))
    throw misuse('a number above 0 for interval', interval);
  if (!Number.isInteger(keep) || keep < 1) throw misuse('a whole number from 1 for keep', keep);

  const lock = lockSlot(`sov-save autosave ${JSON.stringify([database, name])}`);
  let thread: Thread | undefined = new Thread({ staysIdle: true });
  let queue: Promise<unknown> = Promise.resolve();
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function tick(mustBeStored: boolean): Promise<Meta | undefined> {
    const running = thread;
    if (!running) throw new SovError('misuse', 'this autosave was stopped');
    const game = current();
    if (!game) return undefined;
    const snapshot = snapshotOf(withLoadedParts(game, newMeta({ seed: game.seed, name }, 2)), true);
    askToPersist();
    const saved = queue.then(async () => {
      const rotation = { database, keep, slot: (await lock)?.slot };
      const { meta, bytes } = await running.run('autosave', [rotation, snapshot, mustBeStored]);
      if (meta && bytes > 0) onSave?.(meta, bytes);
      return meta;
    });
    queue = saved.catch(() => {});
    return saved;
  }

  function schedule(): void {
    if (!thread || interval > LONGEST_TIMEOUT) return;
    timer = setTimeout(() => void tick(false).catch(onError).finally(schedule), interval);
  }

  function saveIfHidden(): void {
    if (document.visibilityState === 'hidden') tick(false).catch(onError);
  }

  async function stop(): Promise<void> {
    const running = thread;
    thread = undefined;
    clearTimeout(timer);
    globalThis.removeEventListener?.('visibilitychange', saveIfHidden);
    await queue;
    running?.close();
    await (await lock)?.release();
  }

  schedule();
  // The event reaches the window after the document, and so after the game's own handlers there.
  if (whenHidden) globalThis.addEventListener?.('visibilitychange', saveIfHidden);
  return { saveNow: () => tick(true), stop };
}

interface SlotLock {
  slot: number;
  release: () => Promise<unknown>;
}

/** Locks the lowest slot that no open tab has. Pages that are not secure have no Web Locks. */
async function lockSlot(name: string): Promise<SlotLock | undefined> {
  const locks = globalThis.navigator?.locks;
  if (!locks) return undefined;
  try {
    for (let slot = 0; ; slot++) {
      const held = await new Promise<SlotLock | undefined>((resolve, reject) => {
        const ended = locks.request(`${name} ${slot}`, { ifAvailable: true }, (granted) =>
          granted
            ? new Promise<void>((end) => resolve({ slot, release: () => (end(), ended) }))
            : resolve(undefined),
        );
        ended.catch(reject);
      });
      if (held) return held;
    }
  } catch {
    // A sandboxed frame may not have locks either.
    return undefined;
  }
}
