import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { plural } from '../protocol/format';

/** The products of one batch are too small to share among more. */
const MOST_THREADS = 8;
const SIBLINGS_FILE = '/sys/devices/system/cpu/cpu0/topology/thread_siblings';

/** One for each physical core, since two threads on a core only compete for its arithmetic units. */
export function defaultThreads(logical = availableParallelism(), perCore = threadsPerCore()): number {
  // A small allowance is usually a container's share of a larger machine, whose threads are on different cores.
  const physical = Math.max(Math.floor(logical / perCore), Math.min(logical, 2));
  return Math.min(MOST_THREADS, physical);
}

/** Only Linux tells without starting a program. Elsewhere x64 processors mostly have two, and Arm ones one. */
function threadsPerCore(): number {
  if (!existsSync(SIBLINGS_FILE)) return process.arch === 'x64' ? 2 : 1;
  const mask = BigInt(`0x${readFileSync(SIBLINGS_FILE, 'utf8').replace(/\W/g, '')}`);
  return mask.toString(2).replaceAll('0', '').length;
}

export function threadCount(threads: number): string {
  return plural(threads, 'thread');
}
