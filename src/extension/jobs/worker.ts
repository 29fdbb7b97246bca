import { type ChildProcess, fork } from 'node:child_process';
import type { MessageConnection } from 'vscode-jsonrpc/node';
import { LapaError } from '../../protocol/errors';
import type { JobContext, JobName, Jobs } from '../../protocol/jobs';

export interface WorkerOptions {
  script: string;
  args: string[];
  variables: () => NodeJS.ProcessEnv;
  log: (line: string) => void;
}

interface Started {
  child: ChildProcess;
  connection: MessageConnection;
  /** Resolves with the cause, or with nothing after a clean exit. */
  ended: Promise<string | undefined>;
  dismissed: boolean;
}

/** A child process that starts with its first job, and again with the next job after it has ended. */
export class Worker {
  private started?: Started;

  constructor(private readonly options: WorkerOptions) {}

  async run<Name extends JobName>(
    name: Name,
    request: Jobs[Name]['request'],
    context: JobContext,
    mayResend = true,
  ): Promise<Jobs[Name]['result']> {
    // Loaded with the first job, to keep activation quick.
    const { ConnectionError, ResponseError } = await import('vscode-jsonrpc/node');
    const { connect, requestJob } = await import('../../protocol/messages');
    const started = (this.started ??= this.start(connect));
    try {
      return await requestJob(started.connection, name, request, context);
    } catch (error) {
      if (!(error instanceof ResponseError || error instanceof ConnectionError)) throw error;
      if (started.child.connected) started.child.disconnect();
      const cause = await started.ended;
      if (started.dismissed) throw new LapaError('cancelled', 'Cancelled.');
      // An idle worker was leaving as the job was sent, so the job never began.
      if (!cause && mayResend) return this.run(name, request, context, false);
      throw new LapaError(
        'engine',
        `LAPA's worker process ${cause ?? 'ended early'}. The next command starts a new one.`,
      );
    }
  }

  /** A worker whose channel closes saves any run's checkpoint, and exits. */
  async stop(): Promise<void> {
    const { started } = this;
    if (!started) return;
    this.started = undefined;
    started.dismissed = true;
    if (started.child.connected) started.child.disconnect();
    await started.ended;
  }

  private start(connect: (child: ChildProcess) => MessageConnection): Started {
    const { script, args, variables, log } = this.options;
    const env = { ...variables(), ELECTRON_RUN_AS_NODE: '1' };
    const child = fork(script, args, { env, execArgv: [], stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
    log(`Started worker process ${child.pid}.`);
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => log(String(chunk).trimEnd()));
    const connection = connect(child);
    const ended = new Promise<string | undefined>((resolve) => {
      child.on('error', (error) => child.pid === undefined && resolve(`could not start: ${error.message}`));
      child.once('exit', (code, signal) => resolve(causeOfExit(code, signal)));
    }).then((cause) => {
      log(`Worker process ${child.pid} ${cause ?? 'ended'}.`);
      if (this.started?.child === child) this.started = undefined;
      connection.dispose();
      return cause;
    });
    return { child, connection, ended, dismissed: false };
  }
}

function causeOfExit(code: number | null, signal: NodeJS.Signals | null): string | undefined {
  if (signal === 'SIGKILL') return 'was killed, as happens when the machine runs out of memory';
  if (signal) return `crashed (${signal})`;
  return code === 0 ? undefined : `stopped with exit code ${code}`;
}
