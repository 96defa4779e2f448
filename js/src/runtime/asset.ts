// Finds and compiles the files in `dist/wasm`, wherever the package runs.

import { SovError } from '../errors.js';
import { settings } from './settings.js';

/** One of those files. */
export class Asset {
  readonly #name: string;
  readonly #usual: () => URL;
  #module: Promise<WebAssembly.Module> | undefined;

  /** `usual` spells the file's URL out in full, which is how bundlers learn of it. */
  constructor(name: string, usual: () => URL) {
    this.#name = name;
    this.#usual = usual;
  }

  /** Its URL, or in Node.js perhaps its path. */
  locate(): string {
    if (settings.assets === undefined) {
      // Up to version 7, Vite's development server moves a package's scripts but not its files.
      return this.#usual().href.replace('/.vite/deps/wasm/', '/sov-save/dist/wasm/');
    }
    const place = String(settings.assets).replace(/[^/\\]$/, '$&/') + this.#name;
    const page = globalThis.document?.baseURI ?? globalThis.location?.href;
    return page ? new URL(place, page).href : place;
  }

  /** The file as a WebAssembly module. It is fetched once, unless that fails. */
  compiled(): Promise<WebAssembly.Module> {
    return (this.#module ??= this.#compile().catch((cause: unknown) => {
      this.#module = undefined;
      const advice =
        'Check that configure({assets}) names a copy of sov-save/dist/wasm if your bundler leaves ' +
        "it behind, and that any Content-Security-Policy allows 'wasm-unsafe-eval'";
      const message = `${this.#name} did not load (${String(cause)}). ${advice}`;
      throw new SovError('unavailable', message, { cause });
    }));
  }

  async #compile(): Promise<WebAssembly.Module> {
    const place = this.locate();
    const node = globalThis.process as (NodeJS.Process & { type?: string }) | undefined;
    if (node?.versions?.node && node.type !== 'renderer' && !/^(https?|data|blob):/.test(place)) {
      // A name that bundlers cannot follow keeps Node.js out of a page's build.
      const name = ['node', 'fs/promises'].join(':');
      const files = (await import(
        /* @vite-ignore */ /* webpackIgnore: true */ name
      )) as typeof import('node:fs/promises');
      const bytes = await files.readFile(place.startsWith('file:') ? new URL(place) : place);
      return WebAssembly.compile(new Uint8Array(bytes));
    }
    const response = await fetch(place);
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    return response.headers.get('content-type') === 'application/wasm'
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer());
  }
}
