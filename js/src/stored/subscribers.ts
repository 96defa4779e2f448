// The listeners of a state or a list of items.

import { checkFunction } from '../errors.js';

interface Subscriber<Change> {
  listener: (changes: Change[]) => void;
  wants: (change: Change) => boolean;
}

export class Subscribers<Change> {
  readonly #all = new Set<Subscriber<Change>>();

  /** Returns the call that unsubscribes. */
  add(listener: (changes: Change[]) => void, wants: (change: Change) => boolean): () => void {
    checkFunction(listener, 'the listener');
    const subscriber = { listener, wants };
    this.#all.add(subscriber);
    return () => void this.#all.delete(subscriber);
  }

  /** A listener that throws does not keep the others from hearing. Its error is thrown last. */
  deliver(changes: Change[]): Change[] {
    const errors: unknown[] = [];
    for (const subscriber of Array.from(this.#all)) {
      const wanted = changes.filter(subscriber.wants);
      try {
        if (wanted.length > 0 && this.#all.has(subscriber)) subscriber.listener(wanted);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    return changes;
  }

  clear(): void {
    this.#all.clear();
  }
}
