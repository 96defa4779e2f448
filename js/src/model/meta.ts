// The descriptions that name saves in a list.

import { misuse } from '../errors.js';
import type { Meta } from '../types.js';

/** The six characters that end an id. */
export function randomSuffix(): string {
  return Array.from({ length: 6 }, () => Math.floor(Math.random() * 36).toString(36)).join('');
}

/** The description of a save that is made now. */
export function newMeta(
  { seed, name = 'Autosave' }: { seed: Meta['seed']; name?: string },
  formatVersion: number,
  createdAt = Date.now(),
  suffix = randomSuffix(),
): Meta {
  if (typeof createdAt !== 'number') throw misuse('a number for createdAt', createdAt);
  return { id: `save-${createdAt}-${suffix}`, name, seed, createdAt, formatVersion };
}

/** The entry for a save that is there but cannot be described, so that it can still be deleted. */
export function unreadable(id: string): Meta {
  return { id, name: id, seed: '', createdAt: 0, formatVersion: 0, unreadable: true };
}

export function newestFirst(a: Meta, b: Meta): number {
  return (Number(b.createdAt) || 0) - (Number(a.createdAt) || 0);
}
