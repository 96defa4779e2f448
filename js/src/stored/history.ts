// The recent edits of all tabs to one key. Histories can be joined in any order, with one result.

/** The key of one flag or item, and its new value or `null`. Only the module reads either. */
export type Edit = [key: string, value: string | null];

/** A time and a tab's id. The later of two is the greater, and `''` is before all. */
export type Stamp = string;

export interface History {
  /** When everything was last replaced, and with what. Earlier edits no longer count. */
  replacedAt: Stamp;
  replacement: string;
  /** The last edit of each flag or item since then. */
  edits: [...Edit, Stamp][];
}

export const NO_HISTORY: History = { replacedAt: '', replacement: '', edits: [] };

const TIME_DIGITS = 15;

/** A history keeps this many edits, and besides those only the ones that are this recent. */
const [KEPT_EDITS, KEPT_MS] = [5000, 60_000];

function timeOf(stamp: Stamp): number {
  return Number(stamp.slice(0, TIME_DIGITS)) || 0;
}

/** A stamp that is later than `latest`, whatever the clock does. */
export function stampAfter(latest: Stamp, tab: string): Stamp {
  const time = Math.max(Date.now(), timeOf(latest) + 1);
  return String(time).padStart(TIME_DIGITS, '0') + tab;
}

/** The last replacement in any of the histories, and the last of each edit since. */
export function joined(histories: History[]): History {
  const { replacedAt, replacement } = histories.reduce(
    (last, next) => (next.replacedAt > last.replacedAt ? next : last),
    NO_HISTORY,
  );
  const edits = new Map<string, History['edits'][number]>();
  for (const edit of histories.flatMap((history) => history.edits)) {
    const [key, , stamp] = edit;
    if (stamp >= (edits.get(key)?.[2] ?? replacedAt)) edits.set(key, edit);
  }
  return { replacedAt, replacement, edits: [...edits.values()] };
}

/** The history of one write. */
export function written(stamp: Stamp, edits: Edit[], replacement?: string): History {
  const start = replacement === undefined ? NO_HISTORY : { replacedAt: stamp, replacement };
  return { ...start, edits: edits.map((edit) => [...edit, stamp]) };
}

/** The part of a history that came after `stamp`. */
export function since(history: History, stamp: Stamp): History {
  const start = history.replacedAt > stamp ? history : NO_HISTORY;
  return { ...start, edits: history.edits.filter((edit) => edit[2] > stamp) };
}

/** Without its oldest edits, so that tabs which stay open together do not fill the storage. */
export function shortened(history: History, now: Stamp): History {
  if (history.edits.length <= KEPT_EDITS) return history;
  const stamps = history.edits.map((edit) => edit[2]).toSorted();
  const lastDropped = stamps
    .slice(0, -KEPT_EDITS)
    .findLast(
      (stamp) => stamp < (stamps.at(-KEPT_EDITS) as Stamp) && timeOf(stamp) < timeOf(now) - KEPT_MS,
    );
  return lastDropped === undefined ? history : since(history, lastDropped);
}
