// Flags, tags, requirements and actions, kept in localStorage under `savedata`.

import { guarded } from './engine.js';
import { misuse } from './errors.js';
import { finite, Kept, type KeptOptions, rules, text, textOf } from './kept.js';
import type { StateData } from './types.js';
import type { api } from './wasm/rules.js';

export { type Finding, SovError } from './errors.js';
export type { KeptOptions, TextStorage } from './kept.js';
export type { GameState, StateData };

/** A partition, a flag's name, and a test such as `>=2`. */
export type Check = readonly [partition: string, name: string, test: string];

export interface Requirement {
  /** `and` by default. */
  l?: 'and' | 'or';
  /** Negates the result. */
  n?: boolean;
  i: readonly (Check | Requirement)[];
}

type Steps = readonly (readonly [partition: string, name: string, amount?: number])[];

/** Applied in this order: add, subtract, set if absent, set. */
export interface Action {
  si?: Steps;
  sd?: Steps;
  sdef?: Steps;
  sv?: Steps;
  /** Asks the game to kill the entity. */
  k?: boolean;
}

/** A name that holds something else than at the last update. `null` stands for not set. */
export type Change = { partition: string; name: string } & (
  | { kind: 'flag'; before: number | null; after: number | null }
  | { kind: 'tag'; before: string | null; after: string | null }
);

/** Which changes a subscriber hears of. By default, all. */
export type Watch = Partial<Pick<Change, 'kind' | 'partition' | 'name'>>;

interface Subscriber {
  listener: (changes: Change[]) => void;
  watch: Watch;
}

/** Bounds the memory of a game that makes up rules as it runs. */
const MOST_PARSED_RULES = 4096;

/** Reads the stored state. A damaged one rejects, and is left as it is. */
export async function loadState(options: KeptOptions = {}): Promise<GameState> {
  return new GameState(await rules.instance(), new Kept('savedata', options));
}

/** A game's flags and tags. Changes are stored by themselves, except those in the partition `t`. */
class GameState {
  readonly #module: typeof api;
  readonly #kept: Kept;
  readonly #held: api.HeldState;
  readonly #parsed = new Map<string, api.ParsedRules>();
  readonly #subscribers = new Set<Subscriber>();

  constructor(module: typeof api, kept: Kept) {
    this.#module = module;
    this.#kept = kept;
    const stored = kept.open(() => guarded(() => this.#held.toText()));
    this.#held = guarded(() => new module.HeldState(stored));
  }

  /** 0 if it was never set. */
  flag(partition: string, name: string): number {
    return this.#held.flag(...named(partition, name));
  }

  tag(partition: string, name: string): string | undefined {
    return this.#held.tag(...named(partition, name));
  }

  /** Below 0 gives 0. */
  setFlag(partition: string, name: string, value: number): void {
    this.#edit((held) => held.setFlag(...named(partition, name), finite(value, 'a flag')));
  }

  increment(partition: string, name: string, by = 1): void {
    this.#edit((held) => held.addToFlag(...named(partition, name), finite(by, 'an amount')));
  }

  /** Stops at 0. */
  decrement(partition: string, name: string, by = 1): void {
    this.increment(partition, name, -finite(by, 'an amount'));
  }

  /** Makes a flag absent, so that an action's `sdef` sets it again. */
  unsetFlag(partition: string, name: string): void {
    this.#edit((held) => held.unsetFlag(...named(partition, name)));
  }

  setTag(partition: string, name: string, value: string | null): void {
    const tag = value === null ? null : text(value, 'a tag');
    this.#edit((held) => held.setTag(...named(partition, name), tag));
  }

  /** Tests a requirement, or the one called `name` in the text of a rule file. */
  holds(requirement: Requirement | string, name?: string): boolean {
    return guarded(() => this.#held.holds(this.#rules(requirement), name && text(name, 'a name')));
  }

  /** Applies an action, or the one called `name` in a rule file. True asks to kill the entity. */
  apply(action: Action | string, name?: string): boolean {
    return this.#edit((held) => held.apply(this.#rules(action), name && text(name, 'a name')));
  }

  /** Calls `listener` at each update with changes for it. Returns the call that unsubscribes. */
  subscribe(listener: (changes: Change[]) => void, watch: Watch = {}): () => void {
    if (typeof listener !== 'function') throw misuse('a function to subscribe', listener);
    const subscriber = { listener, watch };
    this.#subscribers.add(subscriber);
    return () => void this.#subscribers.delete(subscriber);
  }

  /**
   * Delivers the changes since the last call, and returns them. Call it once a frame. A listener
   * that throws does not keep the others from hearing; its error is thrown afterwards.
   */
  update(): Change[] {
    const changes = JSON.parse(guarded(() => this.#held.update())) as Change[];
    const errors: unknown[] = [];
    for (const subscriber of Array.from(this.#subscribers)) {
      const wanted = changes.filter((change) => covers(subscriber.watch, change));
      try {
        if (wanted.length > 0 && this.#subscribers.has(subscriber)) subscriber.listener(wanted);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    return changes;
  }

  /** Wipes the partition `t`, and drops the subscriptions. */
  loadLevel(): void {
    this.#held.loadLevel();
    this.#subscribers.clear();
  }

  /** Takes another state in place of this one, such as a loaded save's. */
  replace(state?: StateData | string | null): void {
    this.#edit((held) => held.replace(textOf(state ?? {}, 'a state')));
  }

  /** Stores the state now, and throws if that fails. */
  save(): void {
    this.#kept.write();
  }

  /** What is stored, and what a save's `state` holds. */
  toJSON(): StateData {
    return JSON.parse(guarded(() => this.#held.toText()).trim()) as StateData;
  }

  #edit<T>(work: (held: api.HeldState) => T): T {
    const result = guarded(() => work(this.#held));
    this.#kept.changed();
    return result;
  }

  #rules(source: object | string): api.ParsedRules {
    const key = textOf(source, 'a rule');
    let parsed = this.#parsed.get(key);
    if (!parsed) {
      if (this.#parsed.size === MOST_PARSED_RULES) {
        for (const old of this.#parsed.values()) old.free();
        this.#parsed.clear();
      }
      parsed = new this.#module.ParsedRules(key);
      this.#parsed.set(key, parsed);
    }
    return parsed;
  }
}

function named(partition: string, name: string): [string, string] {
  return [text(partition, 'a partition'), text(name, 'a name')];
}

function covers(watch: Watch, change: Change): boolean {
  const keys = ['kind', 'partition', 'name'] as const;
  return keys.every((key) => watch[key] === undefined || watch[key] === change[key]);
}
