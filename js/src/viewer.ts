// The viewer of `sov view`, in a page of your own. Its styles are `sov-save/viewer.css`.

import { checkSignal, misuse } from './errors.js';
import { Asset } from './runtime/asset.js';
import { fileFor } from './saves/codec.js';
import { Thread } from './saves/thread.js';
import type { Bytes } from './types.js';
import { mountViewer } from './wasm/page/viewer.js';

// Named here, so that a build without the viewer leaves the file out.
const viewer = new Asset('viewer_bg.wasm', () => new URL('./wasm/viewer_bg.wasm', import.meta.url));

export interface ViewOptions {
  /** What to call the save. By default, the name of its `File`. */
  name?: string;
  /** A later save, to compare it with. */
  compare?: Bytes;
  /** Whether the page's address holds the place and the view. */
  usesAddress?: boolean;
  /** Stops the opening, and the call rejects with the signal's reason. Later, it closes the viewer. */
  signal?: AbortSignal;
}

export interface Viewer {
  /** Takes the viewer out of the page, and frees its memory. */
  close: () => void;
}

/**
 * Shows a save, whole or damaged, in an element that has a height of its own. What the element
 * held stays until the save has opened.
 */
export async function view(
  container: HTMLElement,
  file: Bytes,
  options: ViewOptions = {},
): Promise<Viewer> {
  const { name, compare, usesAddress, signal: given } = options ?? {};
  if (container?.nodeType !== 1) throw misuse('an element for the viewer', container);
  if (name !== undefined && typeof name !== 'string') throw misuse('a string for name', name);
  checkSignal(given);
  const closing = new AbortController();
  const signal = given ? AbortSignal.any([given, closing.signal]) : closing.signal;
  const thread = new Thread({ staysIdle: true, viewer });
  signal.addEventListener('abort', () => thread.close());

  const named = (bytes: Bytes, fallback: string) => ({
    file: fileFor(thread, bytes),
    name: bytes instanceof File ? bytes.name : fallback,
  });
  const bytes = (wanted: string) => thread.run('viewerData', [wanted], { signal });
  const picture = async (wanted: string) => createImageBitmap(new Blob([await bytes(wanted)]));
  try {
    const save = { ...named(file, 'Save'), ...(name !== undefined && { name }) };
    await thread.run('openViewer', [save, compare && named(compare, 'Later save')], { signal });
    await mountViewer(container, { bytes, picture }, { signal, usesAddress });
  } catch (error) {
    closing.abort();
    throw error;
  }
  return { close: () => closing.abort() };
}
