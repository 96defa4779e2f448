/** Something wrong with a file or a text, as `sov validate --format json` reports it. */
export interface Finding {
  /** The kind of fault, such as `truncated` or `checksum`. Codes never change. */
  code: string;
  severity: 'error' | 'warning';
  message: string;
  /** The first byte concerned, if the fault has one. */
  offset: number | null;
  length?: number;
  line?: number;
  column?: number;
  layer?: string;
  /** How many tiles or entries the finding sums up. */
  count?: number;
}

/** What every call of this package throws or rejects with. */
export class SovError extends Error {
  override readonly name = 'SovError';
  /**
   * The code of `finding`, or else `not-found`, `quota`, `in-use`, `storage`, `misuse`,
   * `out-of-memory` or `unavailable`.
   */
  readonly code: string;
  /** The fault in the input, if that was the cause. */
  readonly finding: Finding | undefined;

  constructor(code: string, message: string, details: { finding?: Finding; cause?: unknown } = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.finding = details.finding;
  }
}

export function misuse(expected: string, found: unknown): SovError {
  const shown = typeof found === 'number' || found === null ? String(found) : typeof found;
  return new SovError('misuse', `expected ${expected}, found ${shown}`);
}

export function checkFunction(value: unknown, what: string): void {
  if (typeof value !== 'function') throw misuse(`a function for ${what}`, value);
}

export function checkSignal(signal: AbortSignal | null | undefined): void {
  if (signal === undefined || signal === null) return;
  const methods = ['throwIfAborted', 'addEventListener', 'removeEventListener'] as const;
  if (methods.some((method) => typeof signal[method] !== 'function')) {
    throw misuse('an AbortSignal for signal', signal);
  }
}

export function notFound(id: string): SovError {
  return new SovError('not-found', `no save has the id ${JSON.stringify(id)}`);
}

/** Turns a failure of IndexedDB, localStorage or the file system into one of ours. */
export function storageError(cause: unknown): SovError {
  if (cause instanceof SovError) return cause;
  const { name, code, message } = Object(cause) as Record<string, unknown>;
  if (name === 'QuotaExceededError' || code === 'ENOSPC' || code === 'EDQUOT') {
    const advice = 'the storage is full, and what it held is unchanged; delete something and retry';
    return new SovError('quota', advice, { cause });
  }
  return new SovError('storage', `the storage failed: ${String(message || name)}`, { cause });
}
