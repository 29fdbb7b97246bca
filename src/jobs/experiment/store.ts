// Trials and tests on disk, each in a folder that is named by all that decides its result.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { LapaError } from '../../protocol/errors';
import type { JobContext } from '../../protocol/jobs';
import { parseJson } from '../../protocol/json';
import { writeAtomically } from '../../disk/files';
import { isLocked, withLock } from '../../disk/lock';

export const STORE_FORMAT = 1;

const format = z.literal(STORE_FORMAT);
export const trialSchema = z.object({ format, seconds: z.number(), diverged: z.optional(z.boolean()) });
export const testSchema = z.object({
  format,
  loss: z.number(),
  outputs: z.array(z.string()),
  lowerCasedWords: z.optional(z.int()),
});

export function experimentsFolder(workspace: string): string {
  return resolve(workspace, '.lapa', 'experiments');
}

/** The order of an object's fields does not count. */
export function keyOf(content: unknown): string {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return createHash('sha256')
    .update(JSON.stringify([STORE_FORMAT, content], sorted))
    .digest('hex')
    .slice(0, 16);
}

export class Entry<Content extends { format: number }> {
  readonly folder: string;
  private readonly path: string;
  /** A folder of its own, since saving an adapter locks the one that it is in. */
  private readonly lock: string;

  constructor(
    workspace: string,
    readonly key: string,
    private readonly schema: z.ZodMiniType<Content>,
  ) {
    this.folder = join(experimentsFolder(workspace), '.store', key);
    this.path = join(this.folder, 'result.json');
    this.lock = join(this.folder, 'lock');
  }

  read(): Content | undefined {
    if (!existsSync(this.path)) return undefined;
    const { data } = this.schema.safeParse(parseJson(readFileSync(this.path, 'utf8')));
    if (data) return data;
    throw new LapaError('run', `${this.path} is damaged. Delete its folder, and that work will be done again.`);
  }

  write(content: Omit<Content, 'format'>): Promise<void> {
    return writeAtomically(this.path, JSON.stringify({ format: STORE_FORMAT, ...content }));
  }

  isBusy(): boolean {
    return isLocked(this.lock);
  }

  /** Once no other process works on this entry. That process may have finished it. */
  alone(what: string, { emit, signal }: JobContext, work: () => Promise<void>): Promise<void> {
    const onWait = (): void => emit({ type: 'progress', stage: `Waiting for another process to finish ${what}` });
    return withLock(this.lock, work, { signal, onWait });
  }
}
