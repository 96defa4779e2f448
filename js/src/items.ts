// Default items from land files, with the moved list from localStorage laid over them.

import { type Finding, misuse } from './errors.js';
import { finite, loadRules, optionalText, type Rules, text, textOf } from './rules.js';
import { guarded } from './runtime/engine.js';
import { Subscribers } from './stored/subscribers.js';
import { type StorageOptions, StoredText } from './stored/text.js';
import type { AnyObject } from './types.js';
import type { api } from './wasm/rules.js';

export { type Finding, SovError } from './errors.js';
export { configure, type Settings } from './runtime/settings.js';
export type { TextStorage } from './stored/key.js';
export type { StorageOptions } from './stored/text.js';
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

/** An item that has changed since the last update. `null` stands for not in the world. */
export interface ItemChange {
  id: string;
  /** The first that applies. `transferred` is into another list. */
  change: 'added' | 'removed' | 'transferred' | 'moved' | 'changed';
  before: Item | null;
  after: Item | null;
}

/** Which changes a subscriber hears of: those of one item, or into, in or out of one list. */
export type ItemWatch = Partial<Pick<Item, 'id' | 'list'>>;

/** Land files, as text or parsed. Each key is `X_Y`, or a path that ends in `land_X_Y.json`. */
export type Lands = AnyObject;

export interface ItemOptions extends StorageOptions {
  lands?: Lands;
  /**
   * Says that the world has no other lands. `check` then knows every id, and `remove` leaves no
   * entry behind for an item that has no default.
   */
  allLands?: boolean;
}

/** Reads the stored moved list. A damaged one rejects, and is left as it is. */
export async function loadItems(options: ItemOptions = {}): Promise<GameItems> {
  return new GameItems(await loadRules(), options ?? {});
}

/** A game's items where they are now. Edits go to the moved list, which is stored by itself. */
class GameItems {
  readonly #stored: StoredText<api.HeldItems>;
  /** The text of each land, in case the module has to be started again. */
  readonly #lands: Map<string, string>;
  readonly #subscribers = new Subscribers<ItemChange>();

  constructor(rules: Rules, options: ItemOptions) {
    this.#lands = textsOf(options.lands ?? {});
    // Two tabs that add the same item at once must not give it the same id.
    const salt = Math.random() * Number.MAX_SAFE_INTEGER;
    const open = (module: typeof api, moved?: string) => {
      const held = new module.HeldItems(moved, options.allLands === true, salt);
      if (this.#lands.size > 0) held.addLands([...this.#lands.keys()], [...this.#lands.values()]);
      return held;
    };
    this.#stored = new StoredText('moved', options, rules, open);
  }

  /** Adds lands as the player nears them. One that is already here is replaced. */
  addLands(lands: Lands): void {
    const texts = textsOf(lands);
    guarded(() => this.#stored.held.addLands([...texts.keys()], [...texts.values()]));
    for (const [name, land] of texts) {
      this.#lands.delete(name);
      this.#lands.set(name, land);
    }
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
    const to = [...coordinates(position), optionalText(layer, 'a layer')] as const;
    this.#stored.edit((held) => held.moveTo(text(id, 'an id'), ...to));
  }

  /** Puts an item in the inventory of another, or of the player for `_me`. */
  putIn(id: string, holder: string): void {
    this.#stored.edit((held) => held.putIn(text(id, 'an id'), text(holder, 'a holder')));
  }

  /** Adds an item, by default on the surface and with a fresh id, and returns its id. */
  add(item: Partial<Item> & Pick<Item, 'type'>): string {
    if (item?.qty !== undefined) finite(item.qty, 'qty');
    return this.#stored.edit((held) => held.add(textOf(item, 'an item')));
  }

  /** Removes an item with all that it holds, and returns their ids. */
  remove(id: string): string[] {
    return this.#stored.edit((held) => held.remove(text(id, 'an id')));
  }

  /** Drops an item from the moved list, which brings back its default. */
  forget(id: string): void {
    this.#stored.edit((held) => held.forget(text(id, 'an id')));
  }

  /** Drops the moved entries that equal their defaults, and returns how many. */
  compact(): number {
    this.#stored.reread();
    return this.#stored.edit((held) => held.compact());
  }

  /** Takes another moved list in place of this one and of all that is stored, such as a save's. */
  replace(moved?: string | null): void {
    this.#stored.replace((held) => held.replace(text(moved ?? 'moved:', 'a moved list')));
  }

  /** Calls `listener` at each update with changes for it. Returns the call that unsubscribes. */
  subscribe(listener: (changes: ItemChange[]) => void, watch: ItemWatch = {}): () => void {
    const { id, list } = watch ?? {};
    return this.#subscribers.add(
      listener,
      (change) =>
        (id === undefined || id === change.id) &&
        (list === undefined || list === change.before?.list || list === change.after?.list),
    );
  }

  /** Delivers the changes since the last call, other tabs' too, and returns them. */
  update(): ItemChange[] {
    this.#stored.reread();
    return this.#subscribers.deliver(this.#ask((held) => held.update()));
  }

  /** All that is wrong with the moved list. */
  check(): Finding[] {
    return this.#ask((held) => held.check());
  }

  /** Stores the moved list now, and throws if that fails. */
  save(): void {
    this.#stored.write();
  }

  /** What is stored, and what a save's `items` holds. */
  toText(): string {
    return guarded(() => this.#stored.held.toText());
  }

  #ask<T>(question: (held: api.HeldItems) => string): T {
    return JSON.parse(guarded(() => question(this.#stored.held))) as T;
  }
}

function coordinates(point: Point): [number, number] {
  return [finite(point?.x, 'x'), finite(point?.y, 'y')];
}

function textsOf(lands: Lands): Map<string, string> {
  if (typeof lands !== 'object' || !lands || Symbol.iterator in lands) {
    throw misuse("a plain object for lands, such as {'0_0': text}", lands);
  }
  return new Map(Object.entries(lands).map(([name, land]) => [name, textOf(land, 'a land')]));
}
