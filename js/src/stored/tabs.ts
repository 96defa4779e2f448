// What a page knows of the site's other tabs: whether there are any, and when they write.

const LOCK = 'sov-save open tabs';

/** How long a write may take to reach a tab: one that is open, and one that nobody can see. */
const [ARRIVAL_MS, UNSEEN_ARRIVAL_MS] = [2000, 60_000];

/** Whether this page holds its share of the lock. Pages that are not secure have no Web Locks. */
let isSeen: Promise<boolean> | undefined;

/** How often each watched key, or one that starts with it, is known to have been written. */
const writes = new Map<string, number>();

/** Starts listening to other tabs, and lets them see this one until the page is left. */
export async function joinTabs(): Promise<void> {
  globalThis.addEventListener?.('storage', onStorage);
  globalThis.addEventListener?.('pageshow', onPageShow);
  await (isSeen ??= new Promise((resolve) => {
    const hold = async () => {
      resolve(true);
      // A page that keeps a lock cannot be kept in the browser's history.
      await new Promise((leave) => addEventListener('pagehide', leave, { once: true }));
      isSeen = undefined;
    };
    if (!globalThis.document || !globalThis.navigator?.locks) return resolve(false);
    navigator.locks.request(LOCK, { mode: 'shared' }, hold).catch(() => resolve(false));
  }));
}

/**
 * Waits for the writes that are on their way, and says whether every tab has them by then.
 * Another open tab may not, since it hears nothing while it is busy, frozen or showing a dialog.
 */
export async function haveWritesReachedAll(): Promise<boolean> {
  const canSee = (await isSeen) !== false;
  const wasAlone = !canSee || (await isAlone());
  await new Promise((resolve) => {
    // Node.js need not stay running for this.
    setTimeout(resolve, canSee ? ARRIVAL_MS : UNSEEN_ARRIVAL_MS).unref?.();
  });
  return !canSee || (wasAlone && (await isAlone()));
}

async function isAlone(): Promise<boolean> {
  const { held = [] } = (await navigator.locks.query().catch(() => undefined)) ?? {};
  return new Set(held.filter(({ name }) => name === LOCK).map((it) => it.clientId)).size === 1;
}

/** A number that changes whenever `key` may have been written. */
export function writesTo(key: string): number {
  if (!writes.has(key)) writes.set(key, 0);
  return writes.get(key) as number;
}

/** A page gets no events for its own writes, so it notes them itself. `null` is every key. */
export function noteWrite(written: string | null): void {
  for (const [key, count] of writes)
    if (written?.startsWith(key) ?? true) writes.set(key, count + 1);
}

function onStorage({ key }: StorageEvent): void {
  noteWrite(key);
}

/** A page that comes back from the browser's history has missed events. */
function onPageShow(): void {
  noteWrite(null);
  void joinTabs();
}
