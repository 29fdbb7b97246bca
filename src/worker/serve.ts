import { LapaError, throwIfCancelled } from '../protocol/errors';
import { STOP_SIGNALS } from '../protocol/jobs';
import { connect, type RunJob, serveJobs } from '../protocol/messages';

/** Time enough to finish a step and write the largest checkpoint. */
const LEAVING_MS = 120_000;

const cancelled = (): LapaError => new LapaError('cancelled', 'Cancelled.');

/** Serves the parent's jobs one at a time, and ends the process when idle after one, told to, or orphaned. */
export function serve(run: RunJob, idleMs: number): void {
  const unanswered = new Set<AbortController>();
  let queue: Promise<unknown> = Promise.resolve();
  let idleTimer: NodeJS.Timeout | undefined;
  let leaving = false;

  function leave(): void {
    leaving = true;
    for (const job of unanswered) job.abort();
    setTimeout(() => process.exit(1), LEAVING_MS);
    // The last answer is sent in the turn in which its job ends.
    void queue.then(() => setImmediate(() => process.exit(0)));
  }

  serveJobs(connect(process), (name, request, context) => {
    if (leaving || context.signal.aborted) return Promise.reject(cancelled());
    const job = new AbortController();
    context.signal.addEventListener('abort', () => job.abort());
    unanswered.add(job);
    clearTimeout(idleTimer);

    return new Promise((resolve, reject) => {
      // A job that is cancelled in the queue is answered at once. One that has begun answers for itself.
      const withdraw = (): void => reject(cancelled());
      job.signal.addEventListener('abort', withdraw);
      queue = queue
        .then(() => {
          job.signal.removeEventListener('abort', withdraw);
          throwIfCancelled(job.signal);
          return run(name, request, { ...context, signal: job.signal });
        })
        .then(resolve, reject)
        .then(() => {
          unanswered.delete(job);
          if (unanswered.size === 0) idleTimer = setTimeout(leave, idleMs);
        });
    });
  });

  for (const event of ['disconnect', ...STOP_SIGNALS]) process.on(event, leave);
  // These pipes close with the parent, and a library that prints must not end the process before its checkpoint.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  if (!process.connected) leave();
}
