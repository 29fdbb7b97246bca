import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { STOP_SIGNALS } from '../../protocol/jobs';
import { namesIn, writeAtomically } from '../../disk/files';
import { isOwnedName, ownedName, ownerHasExited } from '../../disk/owners';
import type { Workload } from '../engine';
import type { Watch } from './failures';
import { trialResultSchema, type TrialResult } from './trial';

const DAY_MS = 24 * 60 * 60 * 1000;
/** Drivers get updated, so nothing is believed for ever. */
const [RESULT_LIFE_MS, CRASH_LIFE_MS] = [30 * DAY_MS, DAY_MS];

const fileSchema = z.object({ version: z.literal(1), result: trialResultSchema });

/** What is known on disk about one GPU provider. If it cannot be read or written, that only costs a new trial. */
export class ProviderRecord {
  readonly folder: string;

  constructor(cache: string, provider: string, identity: unknown[]) {
    const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
    this.folder = join(cache, `${provider}-${hash.slice(0, 16)}`);
  }

  result(workload: Workload): TrialResult | undefined {
    const path = this.pathOf(workload);
    try {
      return ageOf(path) < RESULT_LIFE_MS ? fileSchema.parse(JSON.parse(readFileSync(path, 'utf8'))).result : undefined;
    } catch {
      return undefined;
    }
  }

  async save(workload: Workload, result: TrialResult): Promise<void> {
    await writeAtomically(this.pathOf(workload), JSON.stringify({ version: 1, result })).catch(() => undefined);
  }

  crashedLately(): boolean {
    return this.abandonedMarks().some((path) => ageOf(path) < CRASH_LIFE_MS);
  }

  /** Leaves a mark for as long as the work takes. Only a crash leaves it there for longer. */
  readonly watch: Watch = async (work) => {
    const mark = join(this.folder, ownedName('lock'));
    try {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(mark, '');
    } catch {
      return work();
    }
    const unmark = (): void => {
      rmSync(mark, { force: true });
      process.off('exit', unmark);
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
    };
    const stop = (signal: NodeJS.Signals): void => {
      unmark();
      // Listening took away the signal's usual effect.
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    };
    process.on('exit', unmark);
    for (const signal of STOP_SIGNALS) process.prependListener(signal, stop);
    try {
      return await work();
    } finally {
      unmark();
    }
  };

  forgetCrashes(): void {
    for (const path of this.abandonedMarks()) rmSync(path, { force: true });
  }

  private pathOf(workload: Workload): string {
    return join(this.folder, `${workload}.json`);
  }

  private abandonedMarks(): string[] {
    const marks = namesIn(this.folder).filter((name) => isOwnedName(name, 'lock'));
    return marks.filter(ownerHasExited).map((name) => join(this.folder, name));
  }
}

function ageOf(path: string): number {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}
