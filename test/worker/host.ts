import { onTestFinished } from 'vitest';
import { connect, requestJob } from '../../src/protocol/messages';
import { startNode } from '../faults/processes';

/** Starts a worker, as the extension does. `ask` sends it a job. */
export function startWorker(args, environment, options = {}) {
  const worker = startNode(args, { ...options, ipc: true });
  const connection = connect(worker.child);
  worker.child.on('exit', () => connection.dispose());
  onTestFinished(() => void worker.child.kill('SIGKILL'));
  const ask = (name, request, { emit = () => undefined, signal = new AbortController().signal } = {}) =>
    requestJob(connection, name, request, { ...environment, emit, signal });
  return { ...worker, ask };
}
