// Saves and worlds. Folders are in `sov-save/node`, and the small formats in `sov-save/state` and
// `sov-save/items`.

import { browserStore } from './browser.js';

export { type Autosave, type AutosaveOptions, startAutosave } from './autosave.js';
export { type BrowserStore, browserStore } from './browser.js';
export { decode, encode, type EncodeOptions, validate, type Validation } from './codec.js';
export { type Finding, SovError } from './errors.js';
export type { LoadOptions, SaveStore, StoreOptions } from './store.js';
export type * from './types.js';
export { generate, type GenerateOptions, type Picture, render, type View } from './worlds.js';

/** The calls on the game's database, writing version 1. `browserStore` can choose version 2. */
export const { saveGame, loadGame, listSaves, deleteSave, importSave, exportSave, downloadSave } =
  browserStore();
