// The few choices that hold for the whole package.

import { misuse } from '../errors.js';

export interface Settings {
  /**
   * The URL of a copy of `sov-save/dist/wasm`, or in Node.js its path. It is for bundlers that
   * leave those files behind, as esbuild does.
   */
  assets?: string | URL;
  /** With `false`, a page does all the work on its own thread. */
  worker?: boolean;
  /** With `false`, the first save does not ask the browser for persistent storage. */
  persist?: boolean;
}

export const settings: Settings = {};

/** Changes the settings that it is given. Call it before anything else. */
export function configure(changes: Settings): void {
  if (typeof changes !== 'object' || !changes) throw misuse('an object of settings', changes);
  for (const [key, value] of Object.entries(changes)) {
    const fits =
      key === 'assets'
        ? typeof value === 'string' || value instanceof URL
        : (key === 'worker' || key === 'persist') && typeof value === 'boolean';
    if (!fits && value !== undefined) {
      throw misuse(`a URL for assets, or a boolean for worker or persist, as \`${key}\``, value);
    }
  }
  Object.assign(settings, changes);
}
