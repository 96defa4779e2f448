// Periodic, rotating saves in IndexedDB, each a delta on a base that is written once.

import { saves } from './codec.js';
import { misuse, SovError } from './errors.js';
import { Series } from './series.js';
import type { Game, Meta } from './types.js';

export interface AutosaveOptions {
  /** Milliseconds from the end of one tick to the next: a minute by default, `Infinity` for none. */
  interval?: number;
  /** How many autosaves of this name are kept for each seed, 3 by default. */
  keep?: number;
  /** `Autosave` by default. */
  name?: string;
  /** Hears of each save, with the number of bytes that it wrote. */
  onSave?: (meta: Meta, bytes: number) => void;
  /** Hears of a timed tick that failed, in place of the console. Later ticks still run. */
  onError?: (error: unknown) => void;
}

export interface Autosave {
  /** Saves once any tick in progress is over. Gives nothing if there was no game to save. */
  saveNow: () => Promise<Meta | undefined>;
  /** Ends the ticks, waits for one in progress, and lets go of the base's memory. */
  stop: () => Promise<void>;
}

const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** Starts saving whatever `current` returns. A tick at which it returns nothing is skipped. */
export function startAutosave(
  current: () => Game | null | undefined,
  options: AutosaveOptions = {},
): Autosave {
  const { interval = 60_000, keep = 3, name = 'Autosave' } = options;
  const { onSave, onError = console.error } = options;
  if (typeof current !== 'function') throw misuse('a function that returns the game', current);
  if (!(interval > 0)) throw misuse('more than 0 for interval', interval);
  if (!Number.isInteger(keep) || keep < 1) throw misuse('a whole number from 1 for keep', keep);

  let series: Series | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;

  async function tick(): Promise<Meta | undefined> {
    series ??= new Series(await saves.instance(), name, keep);
    const written = await series.save(current).catch((error: unknown) => {
      if (!(error instanceof SovError)) series = undefined;
      throw error;
    });
    if (written) onSave?.(...written);
    return written?.[0];
  }

  function saveNow(): Promise<Meta | undefined> {
    if (stopped) return Promise.reject(new SovError('misuse', 'this autosave was stopped'));
    const saved = queue.then(tick);
    queue = saved.catch(() => {});
    return saved;
  }

  function schedule(): void {
    if (stopped || interval > LONGEST_TIMEOUT) return;
    timer = setTimeout(() => void saveNow().catch(onError).finally(schedule), interval);
  }

  async function stop(): Promise<void> {
    stopped = true;
    clearTimeout(timer);
    await queue;
    series = undefined;
  }

  schedule();
  return { saveNow, stop };
}
