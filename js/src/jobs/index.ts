// The work that is too slow for a page's thread, and the messages that take it to a worker.
// A job takes and gives only what can be posted, and the arrays in both are handed over.

import type { Finding } from '../errors.js';
import type { Progress } from '../types.js';
import { autosave } from './autosaves.js';
import type { Context, ModuleName } from './context.js';
import { edit } from './edits.js';
import { decode, encode, encodeOnSeed, metaIn, validate } from './files.js';
import { deleteSave, exportSave, importSave, listSaves, loadGame, saveGame } from './records.js';
import { openViewer, viewerData } from './viewer.js';
import { generate, render } from './worlds.js';

const JOBS = {
  autosave,
  decode,
  deleteSave,
  edit,
  encode,
  encodeOnSeed,
  exportSave,
  generate,
  importSave,
  listSaves,
  loadGame,
  metaIn,
  openViewer,
  render,
  saveGame,
  validate,
  viewerData,
};

export type JobName = keyof typeof JOBS;
export type ArgumentsOf<N extends JobName> =
  Parameters<(typeof JOBS)[N]> extends [Context, ...infer Rest] ? Rest : never;
export type ResultOf<N extends JobName> = Awaited<ReturnType<(typeof JOBS)[N]>>;

export function runJob(context: Context, job: JobName, args: unknown[]): Promise<unknown> {
  return (JOBS[job] as (...all: unknown[]) => Promise<unknown>)(context, ...args);
}

/** The page compiles the modules and keeps them, so that a new worker needs no network for them. */
export type ToWorker =
  { kind: 'run'; job: JobName; args: unknown[] } | { kind: 'module'; module: WebAssembly.Module };

export type FromWorker =
  | { kind: 'ready' }
  | { kind: 'needs'; name: ModuleName }
  | { kind: 'progress'; progress: Progress }
  | { kind: 'done'; result: unknown }
  | { kind: 'failed'; code?: string; message: string; finding?: Finding; cause?: unknown };

/** The buffers of the typed arrays in a message, to hand over in place of a copy. */
export function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) return found.add(value.buffer as ArrayBuffer);
  if (typeof value === 'object' && value) {
    for (const member of Object.values(value)) buffersIn(member, found);
  }
  return found;
}
