// Flags, tags, requirements and actions, kept in localStorage under `savedata`.

import { type Finding, SovError } from './errors.js';
import { stringify } from './model/json.js';
import { finite, loadRules, optionalText, type Rules, text, textOf } from './rules.js';
import { guarded } from './runtime/engine.js';
import { Subscribers } from './stored/subscribers.js';
import { type StorageOptions, StoredText } from './stored/text.js';
import type { StateData } from './types.js';
import type { api } from './wasm/rules.js';

export { type Finding, SovError } from './errors.js';
export { configure, type Settings } from './runtime/settings.js';
export type { TextStorage } from './stored/key.js';
export type { StorageOptions } from './stored/text.js';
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

/** A flag or tag that has changed since the last update. `null` stands for not set. */
export type Change = { partition: string; name: string } & (
  | { kind: 'flag'; before: number | null; after: number | null }
  | { kind: 'tag'; before: string | null; after: string | null }
);

/** Which changes a subscriber hears of. By default, all. */
export type Watch = Partial<Pick<Change, 'kind' | 'partition' | 'name'>>;

/** Bounds the memory of a game that makes up rules as it runs. */
const MOST_PARSED_RULES = 4096;

/** Reads the stored state. One that is not a state rejects, and is left as it is. */
export async function loadState(options: StorageOptions = {}): Promise<GameState> {
  return new GameState(await loadRules(), options ?? {});
}

/** A game's flags and tags. Changes are stored by themselves, except those in the partition `t`. */
class GameState {
  #module: typeof api;
  readonly #stored: StoredText<api.HeldState>;
  readonly #parsed = new Map<string, api.ParsedRules>();
  readonly #subscribers = new Subscribers<Change>();

  constructor(rules: Rules, options: StorageOptions) {
    this.#module = rules.module;
    this.#stored = new StoredText('savedata', options, rules, (module, stored) => {
      // Parsed rules lie in one instance's memory.
      this.#module = module;
      this.#parsed.clear();
      return new module.HeldState(stored);
    });
    this.#reportMistyped();
  }

  /** 0 if it was never set. */
  flag(partition: string, name: string): number {
    return this.#stored.held.flag(...named(partition, name));
  }

  tag(partition: string, name: string): string | undefined {
    return this.#stored.held.tag(...named(partition, name));
  }

  /** Below 0 gives 0. */
  setFlag(partition: string, name: string, value: number): void {
    this.#stored.edit((held) => held.setFlag(...named(partition, name), finite(value, 'a flag')));
  }

  increment(partition: string, name: string, by = 1): void {
    this.#stored.edit((held) => held.addToFlag(...named(partition, name), finite(by, 'an amount')));
  }

  /** Stops at 0. */
  decrement(partition: string, name: string, by = 1): void {
    this.increment(partition, name, -finite(by, 'an amount'));
  }

  /** Makes a flag absent, so that an action's `sdef` sets it again. */
  unsetFlag(partition: string, name: string): void {
    this.#stored.edit((held) => held.unsetFlag(...named(partition, name)));
  }

  setTag(partition: string, name: string, value: string | null): void {
    const tag = value === null ? null : text(value, 'a tag');
    this.#stored.edit((held) => held.setTag(...named(partition, name), tag));
  }

  /** Tests a requirement, or the one called `name` in the text of a rule file. */
  holds(requirement: Requirement | string, name?: string): boolean {
    return guarded(() =>
      this.#stored.held.holds(this.#rules(requirement), optionalText(name, 'a name')),
    );
  }

  /** Applies an action, or the one called `name` in a rule file. True asks to kill the entity. */
  apply(action: Action | string, name?: string): boolean {
    return this.#stored.edit((held) =>
      held.apply(this.#rules(action), optionalText(name, 'a name')),
    );
  }

  /** Calls `listener` at each update with changes for it. Returns the call that unsubscribes. */
  subscribe(listener: (changes: Change[]) => void, watch: Watch = {}): () => void {
    return this.#subscribers.add(listener, (change) => covers(watch ?? {}, change));
  }

  /**
   * Delivers the changes since the last call, other tabs' too, and returns them. Call it once a
   * frame. A listener that throws does not keep the others from hearing; its error is thrown last.
   */
  update(): Change[] {
    const held = this.#stored.reread();
    this.#reportMistyped();
    return this.#subscribers.deliver(JSON.parse(guarded(() => held.update())) as Change[]);
  }

  /** Wipes the partition `t`, and drops the subscriptions. */
  loadLevel(): void {
    this.#stored.held.loadLevel();
    this.#subscribers.clear();
  }

  /** Takes another state in place of this one and of all that is stored, such as a save's. */
  replace(state?: StateData | string | null): void {
    this.#stored.replace((held) => held.replace(textOf(state ?? {}, 'a state')));
    this.#reportMistyped();
  }

  /** All that is wrong with the state, such as a value of the wrong type. */
  check(): Finding[] {
    return JSON.parse(guarded(() => this.#stored.held.check())) as Finding[];
  }

  /** Stores the state now, and throws if that fails. */
  save(): void {
    this.#stored.write();
  }

  /** What is stored, and what a save's `state` holds. */
  toJSON(): StateData {
    return JSON.parse(guarded(() => this.#stored.held.toText()).trim()) as StateData;
  }

  #reportMistyped(): void {
    const json = this.#stored.held.takeMistyped();
    if (json === undefined) return;
    const finding = JSON.parse(json) as Finding;
    const message = `${finding.message}; it reads as not set, and stays stored`;
    this.#stored.onError(new SovError(finding.code, message, { finding }));
  }

  #rules(source: object | string): api.ParsedRules {
    const key = textOf(source, 'a rule', stringify);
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
