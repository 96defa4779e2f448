// Default items from land files, with the moved list from localStorage laid over them.

import { guarded } from './engine.js';
import { type Finding, misuse } from './errors.js';
import { finite, Kept, type KeptOptions, rules, text, textOf } from './kept.js';
import type { api } from './wasm/rules.js';

export { type Finding, SovError } from './errors.js';
export type { KeptOptions, TextStorage } from './kept.js';
export type { GameItems };

/** A position in the world. */
export interface Point {
  x: number;
  y: number;
}

/** It includes its top and left edges, and excludes the other two. */
export interface Rect extends Point {
  width: number;
  height: number;
}

export interface Item extends Point {
  id: string;
  /** A layer such as `_s`, the player's inventory `_me`, or the id of the item that holds it. */
  list: string;
  type: string;
  qty: number;
  parent?: string;
}

/** Land files, as text or parsed. Each key is `X_Y`, or a path that ends in `land_X_Y.json`. */
export type Lands = Record<string, string | object>;

export interface ItemOptions extends KeptOptions {
  lands?: Lands;
  /**
   * Says that the world has no other lands. `check` then knows every id, and `remove` leaves no
   * entry behind for an item that has no default.
   */
  allLands?: boolean;
}

/** Reads the stored moved list. A damaged one rejects, and is left as it is. */
export async function loadItems(options: ItemOptions = {}): Promise<GameItems> {
  const module = await rules.instance();
  const items = new GameItems(module, new Kept('moved', options), options.allLands === true);
  items.addLands(options.lands ?? {});
  return items;
}

/** A game's items where they are now. Edits go to the moved list, which is stored by itself. */
class GameItems {
  readonly #kept: Kept;
  readonly #held: api.HeldItems;

  constructor(module: typeof api, kept: Kept, allLands: boolean) {
    this.#kept = kept;
    const stored = kept.open(() => this.toText());
    this.#held = guarded(() => new module.HeldItems(stored, allLands));
  }

  /** Adds lands as the player nears them. One that is already here is replaced. */
  addLands(lands: Lands): void {
    if (typeof lands !== 'object' || !lands || Symbol.iterator in lands) {
      throw misuse("a plain object for lands, such as {'0_0': text}", lands);
    }
    const texts = Object.values(lands).map((land) => textOf(land, 'a land'));
    guarded(() => this.#held.addLands(Object.keys(lands), texts));
  }

  get(id: string): Item | undefined {
    return this.#ask<Item | null>((held) => held.get(text(id, 'an id'))) ?? undefined;
  }

  /**
   * What a player in the land `X_Y` needs: the items in it and its eight neighbours, the player's
   * inventory, and all that those hold. With no land, every item.
   */
  resolve(around?: string): Item[] {
    return this.#ask((held) =>
      around === undefined ? held.all() : held.around(text(around, 'a land, such as 1_0')),
    );
  }

  /** The items that lie in a rectangle, in any layer. */
  within(area: Rect): Item[] {
    const size = [finite(area?.width, 'width'), finite(area?.height, 'height')] as const;
    return this.#ask((held) => held.within(...coordinates(area), ...size));
  }

  /** The items of a layer or an inventory. */
  contents(list: string): Item[] {
    return this.#ask((held) => held.contents(text(list, 'a list')));
  }

  /** Puts an item down. With no layer it stays in its own, or comes out onto the surface. */
  move(id: string, position: Point, layer?: string): void {
    const to = [...coordinates(position), layer && text(layer, 'a layer')] as const;
    this.#edit((held) => held.moveTo(text(id, 'an id'), ...to));
  }

  /** Puts an item in the inventory of another, or of the player for `_me`. */
  putIn(id: string, holder: string): void {
    this.#edit((held) => held.putIn(text(id, 'an id'), text(holder, 'a holder')));
  }

  /** Adds an item, by default on the surface and with a fresh id, and returns its id. */
  add(item: Partial<Item> & Pick<Item, 'type'>): string {
    if (item?.qty !== undefined) finite(item.qty, 'qty');
    return this.#edit((held) => held.add(textOf(item, 'an item')));
  }

  /** Removes an item with all that it holds, and returns their ids. */
  remove(id: string): string[] {
    return this.#edit((held) => held.remove(text(id, 'an id')));
  }

  /** Drops an item from the moved list, which brings back its default. */
  forget(id: string): void {
    this.#edit((held) => held.forget(text(id, 'an id')));
  }

  /** Drops the moved entries that equal their defaults, and returns how many. */
  compact(): number {
    return this.#edit((held) => held.compact());
  }

  /** Takes another moved list in place of this one, such as a loaded save's `items`. */
  replace(moved?: string | null): void {
    this.#edit((held) => held.replace(text(moved ?? 'moved:', 'a moved list')));
  }

  /** All that is wrong with the moved list. */
  check(): Finding[] {
    return this.#ask((held) => held.check());
  }

  /** Stores the moved list now, and throws if that fails. */
  save(): void {
    this.#kept.write();
  }

  /** What is stored, and what a save's `items` holds. */
  toText(): string {
    return guarded(() => this.#held.toText());
  }

  #ask<T>(question: (held: api.HeldItems) => string): T {
    return JSON.parse(guarded(() => question(this.#held))) as T;
  }

  #edit<T>(work: (held: api.HeldItems) => T): T {
    const result = guarded(() => work(this.#held));
    this.#kept.changed();
    return result;
  }
}

function coordinates(point: Point): [number, number] {
  return [finite(point?.x, 'x'), finite(point?.y, 'y')];
}
