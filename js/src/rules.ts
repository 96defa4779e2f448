// The module that `sov-save/state` and `sov-save/items` share, and the checks on its arguments.

import { misuse } from './errors.js';
import { exactJson } from './model/json.js';
import { Asset } from './runtime/asset.js';
import { joinTabs } from './stored/tabs.js';
import { type api, instantiate, instantiateNow } from './wasm/rules.js';

const asset = new Asset('rules_bg.wasm', () => new URL('./wasm/rules_bg.wasm', import.meta.url));

/** An instance with a memory of its own, and the call that makes another without waiting. */
export interface Rules {
  module: typeof api;
  another: () => typeof api;
}

export async function loadRules(): Promise<Rules> {
  const [compiled] = await Promise.all([asset.compiled(), joinTabs()]);
  return { module: await instantiate(compiled), another: () => instantiateNow(compiled) };
}

/** A module reads whatever it is passed as the type that it expects, so arguments are checked. */
export function text(value: string, what: string): string {
  if (typeof value !== 'string') throw misuse(`a string for ${what}`, value);
  return value;
}

export function optionalText(value: string | undefined, what: string): string | undefined {
  return value === undefined || value === null ? undefined : text(value, what);
}

export function finite(value: number, what: string): number {
  if (!Number.isFinite(value)) throw misuse(`a finite number for ${what}`, value);
  return value;
}

/** A file's text, whether it is given as such or already parsed. Node.js keeps a byte order mark. */
export function textOf(value: string | object, what: string, json = exactJson): string {
  if (typeof value === 'string') return value.replace(/^\uFEFF/, '');
  if (typeof value !== 'object' || !value) throw misuse(`an object or a text for ${what}`, value);
  return json(value, what);
}
