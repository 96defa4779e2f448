// The worker's script. It is built into one file that imports nothing, so a bundler only copies it.

import { SovError } from '../errors.js';
import type { Progress } from '../types.js';
import { enginesOf } from './context.js';
import { buffersIn, type FromWorker, runJob, type ToWorker } from './index.js';

function send(message: FromWorker): void {
  postMessage(message, { transfer: [...buffersIn(message)] });
}

/** A worker runs one job at a time, and so waits for one module at a time. */
let receiveModule: ((module: WebAssembly.Module) => void) | undefined;

const engines = enginesOf(
  (name) =>
    new Promise((resolve) => {
      receiveModule = resolve;
      send({ kind: 'needs', name });
    }),
);
const report = (progress: Progress) => send({ kind: 'progress', progress });

function fail(error: unknown): void {
  if (!(error instanceof SovError)) return send({ kind: 'failed', message: String(error) });
  const { code, message, finding, cause } = error;
  try {
    send({ kind: 'failed', code, message, finding, cause });
  } catch {
    // Not every browser can post every kind of error.
    send({ kind: 'failed', code, message, finding });
  }
}

addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  if (data.kind === 'module') return receiveModule?.(data.module);
  runJob({ engines, report }, data.job, data.args)
    .then((result) => send({ kind: 'done', result }))
    .catch(fail);
});
addEventListener('messageerror', () => fail(new Error('a message did not arrive')));
send({ kind: 'ready' });
