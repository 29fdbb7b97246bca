export type ErrorCode =
  /** A wrong call, such as a flag out of range. The CLI exits with 2. */
  | 'usage'
  | 'missing-file'
  | 'bad-file'
  /** `details` is a `ColumnQuestion`. */
  | 'ambiguous-columns'
  | 'no-pairs'
  | 'limit'
  | 'download'
  | 'adapter'
  | 'run'
  | 'diverged'
  | 'engine'
  | 'disk'
  | 'cancelled';

/** A failure that the user can act on. Its message is one line that names the cause. */
export class LapaError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: unknown,
  ) {
    super(message);
    this.name = 'LapaError';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): error is LapaError & { code: 'cancelled' } {
  return error instanceof LapaError && error.code === 'cancelled';
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new LapaError('cancelled', 'Cancelled.');
}
