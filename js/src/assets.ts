// The files that saves and worlds need. That of state and items is named in `rules.ts`, so that a
// build with only those leaves these out.

import { Asset } from './runtime/asset.js';

export const modules = {
  saves: new Asset('saves_bg.wasm', () => new URL('./wasm/saves_bg.wasm', import.meta.url)),
  worlds: new Asset('worlds_bg.wasm', () => new URL('./wasm/worlds_bg.wasm', import.meta.url)),
  checks: new Asset('checks_bg.wasm', () => new URL('./wasm/checks_bg.wasm', import.meta.url)),
  edits: new Asset('edits_bg.wasm', () => new URL('./wasm/edits_bg.wasm', import.meta.url)),
};

export const workerScript = new Asset(
  'worker.js',
  () => new URL('./wasm/worker.js', import.meta.url),
);
