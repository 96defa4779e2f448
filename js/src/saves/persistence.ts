// A browser that is short of space deletes a site's storage, unless it has agreed not to.

import { settings } from '../runtime/settings.js';

let answer: Promise<boolean> | undefined;

/** Asks once. Firefox asks the player in turn, so no save waits for the answer. */
export function askToPersist(): void {
  if (settings.persist === false) return;
  answer ??= globalThis.navigator?.storage?.persist?.().catch(() => false);
}

/**
 * Whether the browser has agreed to keep this site's saves when it is short of space. The first
 * save asks for that, and from then on this waits for the answer.
 */
export async function isPersistent(): Promise<boolean> {
  if (await answer) return true;
  return (await globalThis.navigator?.storage?.persisted?.().catch(() => false)) ?? false;
}
