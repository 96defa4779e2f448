// The viewer's pictures and data. A thread shows one save, or one pair, for as long as it lives.

import { SovError } from '../errors.js';
import { guarded, owned } from '../runtime/engine.js';
import type { api } from '../wasm/viewer.js';
import type { Context, Engines } from './context.js';
import { bytesOf, type Input } from './files.js';

export interface NamedInput {
  file: Input;
  name: string;
}

const shownBy = new WeakMap<Engines, api.Shown>();

export async function openViewer(
  { engines }: Context,
  save: NamedInput,
  later?: NamedInput,
): Promise<void> {
  const { Shown } = await engines.viewer.instance();
  const [first, second] = [await bytesOf(save.file), later && (await bytesOf(later.file))];
  shownBy.set(
    engines,
    guarded(() => new Shown(first, save.name, second, later?.name ?? '')),
  );
}

export async function viewerData(
  { engines }: Context,
  name: string,
): Promise<Uint8Array<ArrayBuffer>> {
  const shown = shownBy.get(engines);
  if (!shown)
    throw new SovError('unavailable', "the viewer's worker has ended; open the save again");
  return owned(guarded(() => shown.data(name)));
}
