import * as vscode from 'vscode';
import { refuseLongText } from '../../prose/limits';
import { LapaError } from '../../protocol/errors';
import {
  type JobContext, type JobEnvironment, type JobEvent, type JobName, type Jobs, LOW_PRIORITY_ARGUMENT,
} from '../../protocol/jobs';
import type { WantedModel } from '../../protocol/models';
import type { ColumnQuestion, PairsFile } from '../../protocol/pairs';
import { askForColumns } from '../pairs/columns';
import { environment } from '../places';
import type { JobOptions } from '../services';
import { WORKER_SETTINGS, workerVariables } from '../settings';
import { downloadWithConsent } from './download';
import { neededModels } from './neededModels';
import { requireSupportedPlatform } from './platform';
import { Worker } from './worker';

const TRAINING_JOBS: JobName[] = ['fineTune', 'metaTrain', 'resume'];

/**
 * Runs jobs in child processes. Paraphrasing keeps one, with its models loaded. Every other job gets a process
 * of its own, so that a suggestion never queues behind it and its memory is given back when it ends.
 */
export class JobRunner implements vscode.Disposable {
  private readonly deviceEmitter = new vscode.EventEmitter<string | undefined>();
  /** The device of the latest job, or nothing once the settings may have changed it. */
  readonly onDidChangeDevice = this.deviceEmitter.event;
  private readonly paraphraser: Worker;
  private readonly busy = new Set<Worker>();
  private readonly listener: vscode.Disposable;
  private download?: Promise<void>;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.paraphraser = this.createWorker([]);
    this.listener = vscode.workspace.onDidChangeConfiguration((change) => {
      if (!WORKER_SETTINGS.some((setting) => change.affectsConfiguration(setting))) return;
      this.deviceEmitter.fire(undefined);
      void this.unloadModels();
    });
  }

  environment(resource?: vscode.Uri): JobEnvironment {
    return environment(this.context, resource);
  }

  async run<Name extends JobName>(
    name: Name,
    request: Jobs[Name]['request'],
    { resource, token, onEvent, onColumns }: JobOptions = {},
  ): Promise<Jobs[Name]['result']> {
    // The worker would say the same, but only after a download.
    if ('text' in request) refuseLongText(request.text, request.selection);
    const abort = new AbortController();
    if (token?.isCancellationRequested) abort.abort();
    const emit = (event: JobEvent): void => {
      this.note(event);
      onEvent?.(event);
    };
    const context = { ...this.environment(resource), emit, signal: abort.signal };
    const models = neededModels(name, request, context);
    if (models.length > 0) requireSupportedPlatform(context.runtime);

    const worker = name === 'paraphrase' ? this.paraphraser : this.createWorkerFor(name);
    const cancellation = token?.onCancellationRequested(() => abort.abort());
    try {
      await this.ensureModels(models, worker, context);
      return await worker.run(name, request, context);
    } catch (error) {
      if (!(error instanceof LapaError)) throw error;
      // An engine that failed may be left in any state, so the next job gets a new process.
      if (error.code === 'engine') void worker.stop();
      if (error.code !== 'ambiguous-columns' || !('file' in request)) throw error;
      const file = await askForColumns(request.file as PairsFile, error.details as ColumnQuestion);
      onColumns?.(file);
      return await worker.run(name, { ...request, file }, context);
    } finally {
      cancellation?.dispose();
      if (this.busy.delete(worker)) void worker.stop();
    }
  }

  /** Asks, and downloads. The download has its own Cancel button, and outlasts the command that needed it. */
  async install(models: WantedModel[], resource?: vscode.Uri): Promise<void> {
    const missing = (await this.run('modelStatus', { models }, { resource })).filter(({ installed }) => !installed);
    if (missing.length === 0) return;
    await downloadWithConsent(missing, (model, options) =>
      this.run('installModels', { models: [model] }, { ...options, resource }),
    );
  }

  unloadModels(): Promise<void> {
    return this.paraphraser.stop();
  }

  async stopWorkers(): Promise<void> {
    await Promise.all([this.paraphraser, ...this.busy].map((worker) => worker.stop()));
  }

  dispose(): void {
    this.listener.dispose();
    this.deviceEmitter.dispose();
  }

  private async ensureModels(models: WantedModel[], worker: Worker, context: JobContext): Promise<void> {
    if (models.length === 0) return;
    const statuses = await worker.run('modelStatus', { models }, context);
    if (statuses.every(({ installed }) => installed)) return;
    context.emit({ type: 'progress', stage: 'Waiting for the models to download' });
    // Jobs that start together share one question and one download.
    while (this.download) await this.download;
    this.download = this.install(models, vscode.Uri.file(context.workspace)).finally(() => (this.download = undefined));
    await this.download;
  }

  private createWorkerFor(name: JobName): Worker {
    const worker = this.createWorker(TRAINING_JOBS.includes(name) ? [LOW_PRIORITY_ARGUMENT] : []);
    this.busy.add(worker);
    return worker;
  }

  private createWorker(args: string[]): Worker {
    const script = this.context.asAbsolutePath('dist/worker.js');
    return new Worker({ script, args, variables: workerVariables, log: (line) => this.log.info(line) });
  }

  private note(event: JobEvent): void {
    if (event.type === 'log') this.log[event.level === 'warning' ? 'warn' : 'info'](event.message);
    if (event.type === 'device') this.deviceEmitter.fire(event.device);
    if (event.type === 'run' && event.event.type === 'started') this.deviceEmitter.fire(event.event.device);
  }
}
