// Writes autosaves as deltas on a base, and rotates them.

import { baseId, deleteWithBases, deltas, suffixOf } from './bases.js';
import { owned, summaryOf } from './codec.js';
import { recordOf, type Records, type SaveRecord, transact } from './database.js';
import { consuming, guarded } from './engine.js';
import { capture, checkWorldMap, newMeta, randomSuffix } from './fields.js';
import { continued } from './origins.js';
import { newestFirst } from './store.js';
import type { Game, Meta } from './types.js';
import type { api } from './wasm/saves.js';

interface Base {
  id: string;
  held: api.HeldSave;
  /** Which world it is of. */
  world: string;
  /** How many bytes a delta on it may have. */
  limit: number;
}

/** A delta may grow by this share of its base, or by this many bytes, before it gets a new one. */
const [LARGEST_SHARE, ALWAYS_SMALL] = [1 / 8, 16_384];

function worldOf(seed: unknown, { width, height }: { width?: number; height?: number }): string {
  return JSON.stringify([seed, width, height]);
}

/** The autosaves of one name. Their base stays in an instance's memory from tick to tick. */
export class Series {
  readonly #module: typeof api;
  readonly #name: string;
  readonly #keep: number;
  #base: Base | undefined;
  #latest = 0;

  constructor(module: typeof api, name: string, keep: number) {
    this.#module = module;
    this.#name = name;
    this.#keep = keep;
  }

  async save(current: () => Game | null | undefined): Promise<[Meta, number] | undefined> {
    let game = current();
    if (game && !this.#suits(game)) {
      await this.#resume(game);
      game = current();
    }
    if (!game) return undefined;
    const asDelta = this.#suits(game) ? await this.#saveDelta(game) : undefined;
    if (asDelta) return asDelta;
    game = current();
    return game ? this.#saveWithBase(game) : undefined;
  }

  #suits({ seed, worldMap }: Game): boolean {
    checkWorldMap(worldMap);
    return this.#base?.world === worldOf(seed, worldMap);
  }

  #rebase(base: Base | undefined): void {
    this.#base?.held.free();
    this.#base = base;
  }

  /** Takes up the base of an earlier visit, if it can be read, so that none is written again. */
  async #resume({ seed }: Game): Promise<void> {
    const record = await transact('readonly', async (records) => {
      const [newest] = await this.#stored(records, seed);
      this.#latest = Math.max(this.#latest, newest?.meta.createdAt ?? 0);
      return newest?.base === undefined ? undefined : records.get(newest.base);
    }).catch(() => undefined);
    this.#rebase(undefined);
    if (!record) return;
    try {
      this.#base = consuming(new this.#module.SaveFile(new Uint8Array(record.blob)), (file) => {
        const world = worldOf(seed, summaryOf(file) ?? {});
        return baseOf(record, file.hold(), world);
      });
    } catch {
      // A damaged base is left to rotate out with its deltas.
    }
  }

  /** Gives nothing if the delta has outgrown its base, or the base was deleted meanwhile. */
  async #saveDelta(game: Game): Promise<[Meta, number] | undefined> {
    const base = this.#base as Base;
    const [meta, held] = this.#hold(game, suffixOf(base.id));
    const delta = consuming(held, () => deltaOf(meta, held, base));
    const bytes = delta.blob.byteLength;
    if (bytes > base.limit) return undefined;
    return transact('readwrite', async (records) => {
      if (!(await records.has(base.id))) return undefined;
      await this.#rotate(records, delta);
      return [meta, bytes];
    });
  }

  async #saveWithBase(game: Game): Promise<[Meta, number]> {
    const suffix = randomSuffix();
    const [meta, held] = this.#hold(game, suffix);
    const whole = recordOf({ ...meta, id: baseId(suffix) }, owned(guarded(() => held.encode(2))));
    const base = baseOf(whole, held, worldOf(game.seed, game.worldMap));
    const delta = deltaOf(meta, held, base);
    // Should the transaction fail, the next tick finds this base missing and writes another.
    this.#rebase(base);
    await transact('readwrite', async (records) => {
      await records.add(whole);
      await this.#rotate(records, delta);
    });
    return [meta, whole.blob.byteLength + delta.blob.byteLength];
  }

  /** Times only go up, so that a clock set back cannot rotate out the newest save. */
  #hold(game: Game, suffix: string): [Meta, api.HeldSave] {
    this.#latest = Math.max(Date.now(), this.#latest + 1);
    const meta = newMeta({ seed: game.seed, name: this.#name }, 2, this.#latest, suffix);
    return [meta, guarded(() => capture(continued(game, meta), 2, false)(this.#module))];
  }

  async #rotate(records: Records, delta: SaveRecord): Promise<void> {
    const stale = (await this.#stored(records, delta.meta.seed)).slice(this.#keep - 1);
    await records.add(delta);
    await deleteWithBases(
      records,
      stale.map(({ id }) => id),
    );
  }

  async #stored(records: Records, seed: unknown): Promise<SaveRecord[]> {
    const isOurs = ({ meta }: SaveRecord) => meta.name === this.#name && meta.seed === seed;
    return (await deltas(records)).filter(isOurs).toSorted((a, b) => newestFirst(a.meta, b.meta));
  }
}

/** Even a delta without changes has a header, which many nations make large. */
function baseOf({ id, meta, blob }: SaveRecord, held: api.HeldSave, world: string): Base {
  const least = deltaOf(meta, held, { id, held }).blob.byteLength;
  return {
    id,
    held,
    world,
    limit: least + Math.max(blob.byteLength * LARGEST_SHARE, ALWAYS_SMALL),
  };
}

function deltaOf(meta: Meta, held: api.HeldSave, base: Pick<Base, 'id' | 'held'>): SaveRecord {
  const name = JSON.stringify({ kind: 'save', id: base.id });
  const bytes = guarded(() => held.encodeDelta(base.held, name));
  return { ...recordOf(meta, owned(bytes)), base: base.id };
}
