// `JSON.stringify` turns a `Set` into `{}` and NaN into `null` without a word. Here they are errors.

import { SovError } from '../errors.js';

export function stringify(value: unknown, what: string): string {
  try {
    const json = JSON.stringify(value) as string | undefined;
    if (json === undefined) throw new TypeError('it has no such form');
    return json;
  } catch (cause) {
    throw new SovError('misuse', `${what} cannot be written as JSON: ${String(cause)}`, { cause });
  }
}

/** The JSON of a value, provided that nothing of it is lost. */
export function exactJson(value: unknown, what: string): string {
  const json = stringify(value, what);
  checkNothingLost(value, what);
  return json;
}

/**
 * Fails if JSON would lose part of a value that `stringify` has taken, and that so has no cycle.
 * `read` is what a file held in its place, where a number too large for JavaScript may stay.
 */
export function checkNothingLost(value: unknown, what: string, read?: unknown): void {
  const loss = lossIn(value, read);
  if (!loss) return;
  const advice = 'use arrays, plain objects, strings, finite numbers, booleans and null';
  throw new SovError('misuse', `${what}${loss}, which JSON cannot hold; ${advice}`);
}

/** A value, or what it asks to be stored as. */
export function jsonValueOf<T>(value: T): T {
  const { toJSON } = (typeof value === 'object' && value ? value : {}) as { toJSON?: unknown };
  return typeof toJSON === 'function' ? (toJSON.call(value) as T) : value;
}

/** The path to the first thing that would be lost, and what it is. */
function lossIn(given: unknown, read: unknown): string | undefined {
  const value = jsonValueOf(given);
  if (typeof value === 'number') {
    return Number.isFinite(value) || value === read ? undefined : ` is ${value}`;
  }
  if (typeof value === 'function' || typeof value === 'symbol') return ` is a ${typeof value}`;
  if (typeof value !== 'object' || !value) return undefined;

  const before = (read ?? {}) as Record<string, unknown>;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const loss =
        value[index] === undefined ? ' is undefined' : lossIn(value[index], before[index]);
      if (loss) return `[${index}]${loss}`;
    }
    return undefined;
  }
  const kind = Object.prototype.toString.call(value);
  if (kind !== '[object Object]') return ` is of the type ${kind.slice('[object '.length, -1)}`;
  for (const key of Object.keys(value)) {
    const loss = lossIn((value as Record<string, unknown>)[key], before[key]);
    if (loss) return `.${key}${loss}`;
  }
  return undefined;
}
