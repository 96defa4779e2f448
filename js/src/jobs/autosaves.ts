// Writes autosaves as deltas on a base, and rotates them.

import { SovError } from '../errors.js';
import { newestFirst, newMeta, randomSuffix } from '../model/meta.js';
import type { Snapshot } from '../model/snapshot.js';
import { consuming, guarded, owned } from '../runtime/engine.js';
import type { Meta } from '../types.js';
import type { api } from '../wasm/saves.js';
import { baseId, deleteWithBases, deltas, suffixOf } from './bases.js';
import type { Context, Engines } from './context.js';
import { recordOf, type Records, type SaveRecord, transact } from './database.js';
import { fieldsWithProvinces, hold, summaryOf } from './files.js';

export interface Rotation {
  database: string;
  keep: number;
  /** The slot that this tab has locked. A tab removes autosaves only from its own. */
  slot: number | undefined;
}

export interface Outcome {
  /** The autosave that holds the game. */
  meta: Meta | undefined;
  /** 0 if nothing had changed. */
  bytes: number;
}

interface Base {
  id: string;
  held: api.HeldBase;
  /** How many bytes a delta on it may have. */
  limit: number;
}

/** A delta may grow by this share of its base, or by this many bytes, before it gets a new one. */
const [LARGEST_SHARE, ALWAYS_SMALL] = [1 / 8, 16_384];
/** Without Web Locks, a slot counts as free once it has not been written for a day. */
const ABANDONED_MS = 24 * 60 * 60 * 1000;

/** An autosave has a thread of its own, and its writer lasts as long as that thread's engines. */
const writers = new WeakMap<Engines, Writer>();

/** With `mustBeStored`, a game that has not changed is written too if no autosave holds it. */
export async function autosave(
  { engines }: Context,
  rotation: Rotation,
  snapshot: Snapshot,
  mustBeStored: boolean,
): Promise<Outcome> {
  const writer = writers.get(engines) ?? new Writer(await engines.saves.instance(), rotation);
  writers.set(engines, writer);
  return writer.save(snapshot, mustBeStored).catch((error: unknown) => {
    if (!(error instanceof SovError)) writers.delete(engines);
    throw error;
  });
}

/** One tab's autosaves. Their base stays in an instance's memory from tick to tick. */
class Writer {
  readonly #module: typeof api;
  readonly #rotation: Rotation;
  #latest = 0;
  /** The seed and size of the world that the fields below are about. */
  #world: string | undefined;
  #base: Base | undefined;
  #slot: number | undefined;
  /** What the last tick held, and whether this tab wrote that or found it stored. */
  #last: { content: string | undefined; wasWritten: boolean } | undefined;

  constructor(module: typeof api, rotation: Rotation) {
    this.#module = module;
    this.#rotation = rotation;
  }

  async save(snapshot: Snapshot, mustBeStored: boolean): Promise<Outcome> {
    const values = JSON.parse(fieldsWithProvinces(snapshot)) as Record<string, unknown>;
    const stored = await this.#transact('readonly', (records) => related(records, snapshot.meta));
    const world = JSON.stringify([values.seed, values.width, values.height]);
    if (world !== this.#world) await this.#resume(world, stored[0]);
    // Times only go up, so that a clock set back cannot rotate out the newest save.
    this.#latest = Math.max(Date.now(), this.#latest + 1, (stored[0]?.meta.createdAt ?? 0) + 1);

    const anonymous = JSON.stringify({ ...values, id: undefined, createdAt: undefined });
    const deltaOf = (meta: Meta, bytes: Uint8Array, base: Base): SaveRecord => ({
      ...recordOf(meta, owned(bytes)),
      base: base.id,
      content: guarded(() => this.#module.contentDigest(bytes, anonymous)),
    });
    const named = (suffix: string): [Meta, api.HeldSave] => {
      const meta = newMeta(snapshot.meta, 2, this.#latest, suffix);
      const fields = JSON.stringify({ ...values, id: meta.id, createdAt: meta.createdAt });
      return [meta, guarded(() => hold(this.#module, snapshot, fields))];
    };

    const known = this.#base;
    if (known) {
      const [meta, held] = named(suffixOf(known.id));
      const bytes = guarded(() => consuming(held, () => held.encodeOn(known.held)));
      const delta = deltaOf(meta, bytes, known);
      const outcome =
        this.#unchanged(delta, stored, mustBeStored) ??
        (bytes.length <= known.limit && (await this.#write(delta)));
      if (outcome) return outcome;
    }
    const suffix = randomSuffix();
    const [meta, held] = named(suffix);
    const whole = recordOf({ ...meta, id: baseId(suffix) }, owned(guarded(() => held.encode(2))));
    const [base, emptyDelta] = baseOf(whole, held);
    // Should the transaction fail, the next tick finds this base missing and writes another.
    this.#rebase(base);
    return (await this.#write(deltaOf(meta, emptyDelta, base), whole)) as Outcome;
  }

  #transact<T>(mode: IDBTransactionMode, work: (records: Records) => Promise<T>): Promise<T> {
    return transact(this.#rotation.database, mode, work);
  }

  #rebase(base: Base | undefined): void {
    this.#base?.held.free();
    this.#base = base;
  }

  /** Takes up the base of an earlier visit, if it can be read, so that none is written again. */
  async #resume(world: string, newest: SaveRecord | undefined): Promise<void> {
    [this.#world, this.#slot, this.#last] = [world, this.#rotation.slot, undefined];
    this.#rebase(undefined);
    const id = newest?.base;
    if (id === undefined) return;
    try {
      const record = (await this.#transact('readonly', (records) => records.get(id))) as SaveRecord;
      this.#base = consuming(new this.#module.FileBytes(new Uint8Array(record.blob)), (file) => {
        const { seed, width, height } = summaryOf(file) ?? {};
        const fits = JSON.stringify([seed, width, height]) === world;
        return fits ? baseOf(record, file.hold())[0] : undefined;
      });
    } catch {
      // A damaged base is left to rotate out with its deltas.
    }
  }

  /**
   * The outcome, if nothing has changed since the last tick. At the first, that is if any autosave
   * holds the same, as it does when the game was loaded from one.
   */
  #unchanged(
    { content }: SaveRecord,
    stored: SaveRecord[],
    mustBeStored: boolean,
  ): Outcome | undefined {
    const same = stored.find((record) => record.content === content);
    if (!this.#last && same) this.#last = { content, wasWritten: false };
    if (!this.#last || this.#last.content !== content) return undefined;
    // An idle tab must not put an old game on top when another tab has rotated it out.
    const wasDeleted = mustBeStored || this.#last.wasWritten ? !same : stored.length === 0;
    return wasDeleted ? undefined : { meta: same?.meta, bytes: 0 };
  }

  /** Gives nothing if the delta's base is neither given nor stored any more. */
  async #write(delta: SaveRecord, base?: SaveRecord): Promise<Outcome | undefined> {
    const slot = await this.#transact('readwrite', async (records) => {
      if (!base && !(await records.has(delta.base as string))) return undefined;
      const stored = await related(records, delta.meta);
      const ours = this.#slot ?? abandonedSlot(stored);
      const stale = stored.filter((it) => slotOf(it) === ours).slice(this.#rotation.keep - 1);
      if (base) await records.add(base);
      await records.add({ ...delta, slot: ours });
      await deleteWithBases(
        records,
        stale.map(({ id }) => id),
      );
      return ours;
    });
    if (slot === undefined) return undefined;
    [this.#slot, this.#last] = [slot, { content: delta.content, wasWritten: true }];
    return { meta: delta.meta, bytes: delta.blob.byteLength + (base?.blob.byteLength ?? 0) };
  }
}

/** The autosaves of one name and seed, newest first. */
async function related(records: Records, { name, seed }: Meta): Promise<SaveRecord[]> {
  const isRelated = ({ meta }: SaveRecord) => meta.name === name && meta.seed === seed;
  return (await deltas(records)).filter(isRelated).toSorted((a, b) => newestFirst(a.meta, b.meta));
}

function slotOf(record: SaveRecord): number {
  return record.slot ?? 0;
}

function abandonedSlot(stored: SaveRecord[]): number {
  const recent = stored.filter(({ meta }) => meta.createdAt > Date.now() - ABANDONED_MS);
  const used = new Set(recent.map(slotOf));
  let slot = 0;
  while (used.has(slot)) slot++;
  return slot;
}

/** A stored save as a base, with the delta that changes nothing. Many nations make even that large. */
function baseOf({ id, blob }: SaveRecord, save: api.HeldSave): [Base, Uint8Array] {
  const held = guarded(() => save.intoBase(JSON.stringify({ kind: 'save', id })));
  const empty = guarded(() => held.emptyDelta());
  const limit = empty.length + Math.max(blob.byteLength * LARGEST_SHARE, ALWAYS_SMALL);
  return [{ id, held, limit }, empty];
}
