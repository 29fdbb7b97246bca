// Stands for an editor window: it starts a worker, asks it to train, and dies at the first step.
import { fork } from 'node:child_process';
import { connect, requestJob } from '../../src/protocol/messages';

const { worker, request, environment } = JSON.parse(process.argv[2]);
// The worker inherits this process's output, so that closes only when both have gone.
const child = fork(worker);
requestJob(connect(child), 'fineTune', request, {
  ...environment,
  signal: new AbortController().signal,
  emit: ({ event }) => event?.type === 'step' && process.kill(process.pid, 'SIGKILL'),
});
