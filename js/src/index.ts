// Saves and worlds. Folders are in `sov-save/node`, and the small formats in `sov-save/state` and
// `sov-save/items`.

import { browserStore } from './saves/browser.js';

export { type Finding, SovError } from './errors.js';
export type { Area, Edit, EditFile, EditOutcome, Edits, Position } from './model/edits.js';
export { nationsOf } from './model/provinces.js';
export { configure, type Settings } from './runtime/settings.js';
export { type Autosave, type AutosaveOptions, startAutosave } from './saves/autosave.js';
export { type BrowserStore, browserStore, type DatabaseOptions } from './saves/browser.js';
export { decode, encode, type EncodeOptions, validate } from './saves/codec.js';
export { edit, type Edited, type EditOptions } from './saves/edit.js';
export { isPersistent } from './saves/persistence.js';
export type { LoadOptions, SaveStore, StoreOptions } from './saves/store.js';
export { generate, type GenerateOptions, render, type View } from './saves/worlds.js';
export type * from './types.js';

/** The calls on the game's database, writing version 1. `browserStore` can choose version 2. */
export const { saveGame, loadGame, listSaves, deleteSave, importSave, exportSave, downloadSave } =
  browserStore();
