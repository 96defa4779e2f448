// Loads a WebAssembly module on first use, wherever the package runs.

import { type Finding, SovError } from './errors.js';

/** One of the package's modules. */
export class Engine<Api extends object> {
  readonly #locate: () => URL;
  readonly #instantiate: (module: WebAssembly.Module) => Promise<Api>;
  #module: Promise<WebAssembly.Module> | undefined;
  // An instance's memory never shrinks. Held weakly, it goes back to the system between saves.
  #shared: WeakRef<Api> | undefined;

  constructor(locate: () => URL, instantiate: (module: WebAssembly.Module) => Promise<Api>) {
    this.#locate = locate;
    this.#instantiate = instantiate;
  }

  /** Whether `use` would start its work before it returns. */
  get isReady(): boolean {
    return this.#shared?.deref() !== undefined;
  }

  /** An instance with a memory of its own. */
  async instance(): Promise<Api> {
    this.#module ??= compile(this.#locate).catch((cause: unknown) => {
      this.#module = undefined;
      const message = `the package's WebAssembly did not load: ${String(cause)}`;
      throw new SovError('unavailable', message, { cause });
    });
    return this.#instantiate(await this.#module);
  }

  /** Runs `work` on the shared instance. */
  async use<T>(work: (api: Api) => T): Promise<T> {
    let api = this.#shared?.deref();
    if (!api) {
      const fresh = await this.instance();
      api = this.#shared?.deref() ?? fresh;
      this.#shared = new WeakRef(api);
    }
    try {
      return work(api);
    } catch (thrown) {
      // Anything but a reported failure cut a call short, and left the instance in doubt.
      if (typeof thrown !== 'string' && !(thrown instanceof SovError)) this.#shared = undefined;
      throw translated(thrown);
    }
  }
}

/** Runs calls into a module, so that their failures arrive as errors. */
export function guarded<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    throw translated(thrown);
  }
}

/** Runs `work` on an object in a module's memory, and then frees the object. */
export function consuming<R extends { free(): void }, T>(resource: R, work: (it: R) => T): T {
  try {
    return work(resource);
  } finally {
    resource.free();
  }
}

function translated(thrown: unknown): unknown {
  if (typeof thrown !== 'string') return thrown;
  const failure = JSON.parse(thrown) as { code: string; message: string; finding: Finding | null };
  return new SovError(failure.code, failure.message, { finding: failure.finding ?? undefined });
}

async function compile(locate: () => URL): Promise<WebAssembly.Module> {
  const url = locate();
  const node = globalThis.process as (NodeJS.Process & { type?: string }) | undefined;
  if (url.protocol === 'file:' && node?.versions?.node && node.type !== 'renderer') {
    // A name that bundlers cannot follow keeps Node.js out of a page's build.
    const name = ['node', 'fs/promises'].join(':');
    const files = (await import(
      /* @vite-ignore */ /* webpackIgnore: true */ name
    )) as typeof import('node:fs/promises');
    return WebAssembly.compile(new Uint8Array(await files.readFile(url)));
  }
  // Up to version 7, Vite's development server moves a package's scripts but not its other files.
  const response = await fetch(url.href.replace('/.vite/deps/wasm/', '/sov-save/dist/wasm/'));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.headers.get('content-type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
