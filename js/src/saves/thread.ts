// Runs jobs in a worker if this is a page that can have one, and otherwise in line.

import { modules, workerScript } from '../assets.js';
import { SovError } from '../errors.js';
import { enginesOf, type ModuleName } from '../jobs/context.js';
import {
  type ArgumentsOf,
  buffersIn,
  type FromWorker,
  type JobName,
  type ResultOf,
  runJob,
  type ToWorker,
} from '../jobs/index.js';
import type { Asset } from '../runtime/asset.js';
import { settings } from '../runtime/settings.js';
import type { Progress } from '../types.js';

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A worker's memory never shrinks, so one that has had no job for this long is ended. */
const IDLE_MS = 5000;

/** No save waits longer than this for a worker's script, as on a network that has stalled. */
const START_MS = 20_000;

let hasWarned = false;

function usesWorker(): boolean {
  const isPage = typeof document !== 'undefined' && typeof Worker !== 'undefined';
  return isPage && settings.worker !== false;
}

/** A worker that starts with its first job, and runs its jobs in the order of their calls. */
export class Thread {
  /** For the jobs that run in line. */
  readonly engines = enginesOf((name) => this.#compiled(name));
  readonly #modules: Partial<Record<ModuleName, Asset>>;
  readonly #staysIdle: boolean;
  #worker: Promise<Worker | undefined> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** One that `staysIdle` keeps its worker until `close`. The viewer brings its own module. */
  constructor({ staysIdle = false, viewer }: { staysIdle?: boolean; viewer?: Asset } = {}) {
    this.#staysIdle = staysIdle;
    this.#modules = { ...modules, viewer };
  }

  /** Whether a job on this module would read its arguments later, so that they must be copies. */
  needsCopy(module?: keyof typeof modules): boolean {
    return usesWorker() || (module !== undefined && !this.engines[module].isReady);
  }

  /** The typed arrays among `args` are given away. */
  async run<N extends JobName>(
    job: N,
    args: ArgumentsOf<N>,
    options: RunOptions = {},
  ): Promise<ResultOf<N>> {
    const { signal } = options;
    signal?.throwIfAborted();
    if (!usesWorker()) return (await this.#runInLine(job, args, options)) as ResultOf<N>;
    const turn = this.#queue.then(() => this.#runInTurn(job, args, options));
    this.#queue = turn.then(ignore, ignore);
    return (await unlessAborted(turn, signal)) as ResultOf<N>;
  }

  /** Ends the worker. A later job starts another. */
  close(): void {
    void this.#worker?.then((worker) => worker?.terminate());
    this.#worker = undefined;
  }

  #compiled(name: ModuleName): Promise<WebAssembly.Module> {
    return this.#modules[name]!.compiled();
  }

  async #runInLine(job: JobName, args: unknown[], { signal, onProgress }: RunOptions) {
    const report = (progress: Progress) => {
      signal?.throwIfAborted();
      onProgress?.(progress);
    };
    const result = await runJob({ engines: this.engines, report }, job, args).catch(
      (error: unknown) => {
        signal?.throwIfAborted();
        throw error;
      },
    );
    signal?.throwIfAborted();
    return result;
  }

  async #runInTurn(job: JobName, args: unknown[], options: RunOptions): Promise<unknown> {
    clearTimeout(this.#idleTimer);
    try {
      const worker = await (this.#worker ??= startWorker());
      options.signal?.throwIfAborted();
      if (!worker) return await this.#runInLine(job, args, options);
      const asked = ask(
        worker,
        { kind: 'run', job, args },
        (name) => this.#compiled(name),
        options.onProgress,
      );
      const answer = await unlessAborted(asked, options.signal).catch((error: unknown) => {
        // The job is still running or waiting, and only ending the worker stops it.
        this.close();
        throw error;
      });
      if (answer.kind === 'done') return answer.result;
      throw new SovError(answer.code ?? 'unavailable', answer.message, answer);
    } finally {
      if (!this.#staysIdle) this.#idleTimer = setTimeout(() => this.close(), IDLE_MS);
    }
  }
}

function ignore(): void {}

function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Gives nothing if it does not start. That may be the network's fault, so a later job tries again. */
async function startWorker(): Promise<Worker | undefined> {
  let wrapper: string | undefined;
  let worker: Worker | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const url = workerScript.locate();
    // A worker's script must have the page's origin, but may import one from a CDN.
    if (new URL(url).origin !== location.origin) {
      const script = `importScripts(${JSON.stringify(url)})`;
      wrapper = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
    }
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`${url} did not answer`)), START_MS);
      worker = new Worker(wrapper ?? url, { name: 'sov-save' });
      worker.addEventListener('message', resolve, { once: true });
      worker.addEventListener('error', (event) => {
        event.preventDefault();
        reject(new Error(`${url} did not load`));
      });
    });
    return worker;
  } catch (error) {
    worker?.terminate();
    if (!hasWarned) console.warn("sov-save has no worker, and uses the page's thread.", error);
    hasWarned = true;
    return undefined;
  } finally {
    clearTimeout(timer);
    if (wrapper) URL.revokeObjectURL(wrapper);
  }
}

type Answer = Extract<FromWorker, { kind: 'done' | 'failed' }>;

/** Has a worker run one job. If this rejects, the worker is left in the middle of it. */
function ask(
  worker: Worker,
  request: ToWorker,
  compiled: (name: ModuleName) => Promise<WebAssembly.Module>,
  onProgress: RunOptions['onProgress'],
) {
  const listening = new AbortController();
  const { signal } = listening;
  return new Promise<Answer>((resolve, reject) => {
    const send = (message: ToWorker) => {
      try {
        worker.postMessage(message, [...buffersIn(message)]);
      } catch (cause) {
        throw new SovError('misuse', `an argument is not plain data: ${String(cause)}`, { cause });
      }
    };
    const hear = async (message: FromWorker) => {
      if (message.kind === 'progress') onProgress?.(message.progress);
      else if (message.kind === 'needs') {
        send({ kind: 'module', module: await compiled(message.name) });
      } else if (message.kind !== 'ready') resolve(message);
    };
    const fail = () => reject(new SovError('unavailable', "the package's worker failed"));
    worker.addEventListener('message', ({ data }) => void hear(data).catch(reject), { signal });
    worker.addEventListener('error', fail, { signal });
    worker.addEventListener('messageerror', fail, { signal });
    send(request);
  }).finally(() => listening.abort());
}
