import { join, resolve } from 'node:path';
import { runJob } from '../jobs';
import type { JobName, Jobs } from '../protocol/jobs';
import type { RuntimeOptions } from '../protocol/models';
import type { Where } from '../workspace/adapters';
import { Reporter } from './reporter';

export function here(): Where {
  return { workspace: process.cwd(), resources: join(__dirname, '..', 'resources') };
}

/**
 * Runs a job in this process and reports on stderr. Without a signal, Ctrl-C ends the process at once,
 * which is safe because every write is atomic.
 */
export async function runHere<Name extends JobName>(
  name: Name,
  request: Jobs[Name]['request'],
  { device, engine, precision, threads, runtimePath }: RuntimeOptions = {},
  { signal = new AbortController().signal, reporter = new Reporter() } = {},
): Promise<Jobs[Name]['result']> {
  const runtime = { device, engine, precision, threads, runtimePath: runtimePath && resolve(runtimePath) };
  try {
    return await runJob(name, request, { ...here(), runtime, signal, emit: (event) => reporter.show(event) });
  } finally {
    reporter.end();
  }
}
