// Runs calls in a WebAssembly module, which is loaded at the first of them.

import { type Finding, SovError } from '../errors.js';

/** One of the package's modules. */
export class Engine<Api extends object> {
  readonly #compiled: () => Promise<WebAssembly.Module>;
  readonly #instantiate: (module: WebAssembly.Module) => Promise<Api>;
  // An instance's memory never shrinks. Held weakly, it goes back to the system between saves.
  #shared: WeakRef<Api> | undefined;

  constructor(
    compiled: () => Promise<WebAssembly.Module>,
    instantiate: (module: WebAssembly.Module) => Promise<Api>,
  ) {
    this.#compiled = compiled;
    this.#instantiate = instantiate;
  }

  /** Whether `use` would start its work before it returns. */
  get isReady(): boolean {
    return this.#shared?.deref() !== undefined;
  }

  /** An instance with a memory of its own. */
  async instance(): Promise<Api> {
    return this.#instantiate(await this.#compiled());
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

/** The modules return each array in a buffer of its own, which their types do not say. */
export function owned(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return bytes as Uint8Array<ArrayBuffer>;
}
