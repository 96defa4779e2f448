// Copies of a caller's arrays, for a job that reads them later or takes them to a worker.

import { SovError } from '../errors.js';
import type { Layers, WorldMap } from '../types.js';
import { LAYERS } from '../wasm/names.js';

/** A map's layers and nothing else of it. A module refuses those of a wrong type by name. */
export function layersAtCall(worldMap: WorldMap, copy: boolean): Layers {
  const entries = LAYERS.map((name) => [name, copy ? copyOf(worldMap[name]) : worldMap[name]]);
  return Object.fromEntries(entries) as Layers;
}

export function copyOf<T extends Float32Array | Uint8Array>(array: T): T {
  try {
    // Something of the wrong type may still hold an array, which a worker would take away.
    if (!ArrayBuffer.isView(array)) return structuredClone(array);
    // The `slice` of a Node.js Buffer would share its bytes.
    return (array instanceof Uint8Array ? new Uint8Array(array) : array.slice()) as T;
  } catch (cause) {
    const code = cause instanceof RangeError ? 'out-of-memory' : 'misuse';
    throw new SovError(code, `an array could not be copied: ${String(cause)}`, { cause });
  }
}
