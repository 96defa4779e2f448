// What a job has at hand, in a worker or on the calling thread.

import { Engine } from '../runtime/engine.js';
import type { Progress } from '../types.js';
import * as checks from '../wasm/checks.js';
import * as edits from '../wasm/edits.js';
import * as saves from '../wasm/saves.js';
import * as viewer from '../wasm/viewer.js';
import * as worlds from '../wasm/worlds.js';

export type ModuleName = keyof Engines;

export interface Engines {
  saves: Engine<typeof saves.api>;
  worlds: Engine<typeof worlds.api>;
  checks: Engine<typeof checks.api>;
  edits: Engine<typeof edits.api>;
  viewer: Engine<typeof viewer.api>;
}

export interface Context {
  /** The same for every job of one thread. */
  engines: Engines;
  report: (progress: Progress) => void;
}

export function enginesOf(compiled: (name: ModuleName) => Promise<WebAssembly.Module>): Engines {
  return {
    saves: new Engine(() => compiled('saves'), saves.instantiate),
    worlds: new Engine(() => compiled('worlds'), worlds.instantiate),
    checks: new Engine(() => compiled('checks'), checks.instantiate),
    edits: new Engine(() => compiled('edits'), edits.instantiate),
    viewer: new Engine(() => compiled('viewer'), viewer.instantiate),
  };
}
