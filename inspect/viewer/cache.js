// What has been loaded. Nothing is queued: each arrival causes a frame, which asks again for
// whatever is then in sight, so a place that was only flown over is never loaded.

const LOADS_AT_ONCE = 8;
/** Past this many entries, of about a megabyte each, those that are out of use are dropped. */
const ENTRIES_KEPT = 160;
const IN_USE_MS = 3000;

export class Cache {
  /** @type {Map<string, { value?: unknown, usedAt: number, isLoading: boolean }>} */
  #entries = new Map();
  #loading = 0;
  /** @type {Set<() => void>} Each is called when a load ends. */
  listeners = new Set();
  #fail;

  /** @param {(error: unknown) => void} fail */
  constructor(fail) {
    this.#fail = fail;
  }

  get isBusy() {
    return this.#loading > 0;
  }

  /**
   * The value, if it is here. If not, `load` may be started.
   * @template T
   * @param {string} name
   * @param {() => Promise<T>} [load]
   * @returns {T | undefined}
   */
  get(name, load) {
    const entry = this.#entries.get(name);
    if (entry) entry.usedAt = performance.now();
    else if (load && this.#loading < LOADS_AT_ONCE) void this.#load(name, load);
    return /** @type {T | undefined} */ (entry?.value);
  }

  /** @param {string} name @param {() => Promise<unknown>} load */
  async #load(name, load) {
    const entry = { value: /** @type {unknown} */ (undefined), usedAt: 0, isLoading: true };
    this.#entries.set(name, entry);
    this.#loading++;
    entry.value = await load().catch(this.#fail);
    Object.assign(entry, { usedAt: performance.now(), isLoading: false });
    this.#loading--;
    this.#trim();
    for (const listener of this.listeners) listener();
  }

  #trim() {
    const spare = this.#entries.size - ENTRIES_KEPT;
    if (spare <= 0) return;
    const before = performance.now() - IN_USE_MS;
    const unused = [...this.#entries].filter(([, it]) => !it.isLoading && it.usedAt < before);
    const oldest = unused.toSorted((a, b) => a[1].usedAt - b[1].usedAt).slice(0, spare);
    for (const [name] of oldest) this.#entries.delete(name);
  }
}
