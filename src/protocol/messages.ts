import type { ChildProcess } from 'node:child_process';
import {
  CancellationTokenSource,
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
  ProgressType,
  RequestType,
  ResponseError,
} from 'vscode-jsonrpc/node';
import { type ErrorCode, LapaError, messageOf } from './errors';
import type { JobContext, JobEnvironment, JobEvent, JobName, Jobs } from './jobs';

interface RunJobParams {
  name: JobName;
  request: Jobs[JobName]['request'];
  environment: JobEnvironment;
  /** The token under which the job's events are sent. */
  progressToken: number;
}

/** The `data` of a failed request. Without a code, the failure is a bug. */
interface JobFailure {
  code?: ErrorCode;
  details?: unknown;
  stack?: string;
}

/** From the host to the worker. */
const runJobRequest = new RequestType<RunJobParams, unknown, JobFailure>('lapa/runJob');
/** From the worker to the host. */
const jobProgress = new ProgressType<JobEvent>();
const JOB_FAILED = 1;

/** A listening connection over Node IPC: to a forked worker in the host, to `process` in the worker. */
export function connect(other: ChildProcess | NodeJS.Process): MessageConnection {
  const connection = createMessageConnection(new IPCMessageReader(other), new IPCMessageWriter(other));
  connection.listen();
  return connection;
}

let lastProgressToken = 0;

/**
 * The host's side: runs a job in the worker as if it ran here, `LapaError`s included.
 * Dispose the connection when the worker exits; the call then rejects with a `ResponseError`.
 */
export async function requestJob<Name extends JobName>(
  connection: MessageConnection,
  name: Name,
  request: Jobs[Name]['request'],
  { emit, signal, ...environment }: JobContext,
): Promise<Jobs[Name]['result']> {
  const progressToken = ++lastProgressToken;
  const progress = connection.onProgress(jobProgress, progressToken, emit);
  const cancellation = new CancellationTokenSource();
  const cancel = (): void => cancellation.cancel();
  signal.addEventListener('abort', cancel);
  try {
    const params = { name, request, environment, progressToken };
    const result = connection.sendRequest(runJobRequest, params, cancellation.token);
    if (signal.aborted) cancel();
    return (await result) as Jobs[Name]['result'];
  } catch (error) {
    if (!(error instanceof ResponseError) || error.code !== JOB_FAILED) throw error;
    const { code, details, stack } = error.data as JobFailure;
    throw code ? new LapaError(code, error.message, details) : Object.assign(new Error(error.message), { stack });
  } finally {
    signal.removeEventListener('abort', cancel);
    progress.dispose();
  }
}

export type RunJob = (name: JobName, request: Jobs[JobName]['request'], context: JobContext) => Promise<unknown>;

/** The worker's side: answers each request with `run`. */
export function serveJobs(connection: MessageConnection, run: RunJob): void {
  connection.onRequest(runJobRequest, async ({ name, request, environment, progressToken }, token) => {
    const cancellation = new AbortController();
    if (token.isCancellationRequested) cancellation.abort();
    token.onCancellationRequested(() => cancellation.abort());
    // With the host gone, a run still has its checkpoint to write, so a failed send must not stop it.
    const send = async (event: JobEvent): Promise<void> => connection.sendProgress(jobProgress, progressToken, event);
    const emit = (event: JobEvent): void => void send(event).catch(() => undefined);
    try {
      return await run(name, request, { ...environment, emit, signal: cancellation.signal });
    } catch (error) {
      const failure: JobFailure =
        error instanceof LapaError ? { code: error.code, details: error.details } : { stack: (error as Error)?.stack };
      throw new ResponseError(JOB_FAILED, messageOf(error), failure);
    }
  });
}
