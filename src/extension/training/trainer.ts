import * as vscode from 'vscode';
import { LapaError } from '../../protocol/errors';
import { duration } from '../../protocol/format';
import type { JobEvent, Jobs } from '../../protocol/jobs';
import type { RunSummary } from '../../protocol/runs';
import type { TrainingResult } from '../../protocol/training';
import { listRuns, requestStop } from '../../workspace/runs';
import { reachMilestone, runCommand } from '../commands';
import type { JobRunner } from '../jobs/runner';
import { notify, showError } from '../notifications';
import { requireTrust } from '../places';
import { describeProgress, type ProgressBar, withProgressBar } from '../progress';
import type { RunUpdate } from '../services';
import type { StorageWatcher } from '../storageWatcher';

type TrainingJob = 'fineTune' | 'metaTrain' | 'resume';

export interface LiveRun {
  name: string;
  /** Absent until the run has logged its start. */
  id?: string;
  totalSteps?: number;
  percent: number;
  cancellation: vscode.CancellationTokenSource;
}

/** This window's run, from its progress bar to its verdict. */
export class Trainer {
  current?: LiveRun;
  private readonly runEmitter = new vscode.EventEmitter<RunUpdate>();
  private readonly progressEmitter = new vscode.EventEmitter<void>();
  readonly onRunEvent = this.runEmitter.event;
  /** `current` came, went or moved on by a whole percent. */
  readonly onDidProgress = this.progressEmitter.event;

  constructor(
    private readonly jobs: JobRunner,
    private readonly storage: StorageWatcher,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** A second run would only halve the speed of the first, and double the memory. */
  requireIdle(): void {
    requireTrust();
    if (this.current)
      throw new LapaError('run', `"${this.current.name}" is still training. Wait for it, or run "Stop Training".`);
  }

  async train<Name extends TrainingJob>(
    job: Name,
    request: Jobs[Name]['request'],
    resource?: vscode.Uri,
  ): Promise<void> {
    this.requireIdle();
    const { workspace } = this.jobs.environment(resource);
    const folder = vscode.Uri.file(workspace);
    const id = 'id' in request ? request.id : undefined;
    const name = 'name' in request ? request.name : (summaryOf(workspace, id)?.name ?? 'adapter');
    const run: LiveRun = { name, id, percent: 0, cancellation: new vscode.CancellationTokenSource() };
    this.setCurrent(run);
    try {
      const result = await withProgressBar(`Training "${name}"`, (bar) => {
        bar.token.onCancellationRequested(() => run.cancellation.cancel());
        run.cancellation.token.onCancellationRequested(() => bar.report('stopping'));
        const onEvent = (event: JobEvent): void => this.follow(run, workspace, event, bar);
        return this.jobs.run(job, request, { resource: folder, token: run.cancellation.token, onEvent });
      });
      announce(result, folder);
    } catch (error) {
      const summary = summaryOf(workspace, run.id);
      showError(this.log, error, summary?.status === 'interrupted' ? resumeAction(summary, folder) : {});
    } finally {
      this.setCurrent(undefined);
    }
  }

  stop(id: string, folders: vscode.Uri[]): void {
    if (this.current?.id === id) return this.current.cancellation.cancel();
    const folder = folders.find(({ fsPath }) => summaryOf(fsPath, id)?.status === 'running');
    if (folder) requestStop(folder.fsPath, id);
  }

  private setCurrent(run: LiveRun | undefined): void {
    this.current = run;
    this.progressEmitter.fire();
    this.storage.changed();
  }

  private follow(run: LiveRun, workspace: string, update: JobEvent, bar: ProgressBar): void {
    if (update.type === 'progress') bar.report(describeProgress(update));
    if (update.type !== 'run') return;
    const { id, event } = update;
    run.id = id;
    this.runEmitter.fire({ workspace, id, event });
    if (event.type !== 'step' && event.type !== 'samples') this.log.info(`Run ${id}: ${JSON.stringify(event)}`);
    if (event.type === 'started') {
      run.totalSteps = event.totalSteps;
      void runCommand('showMetrics', id);
      this.storage.changed();
    }
    if (event.type !== 'step' || !run.totalSteps) return;
    const fraction = event.step / run.totalSteps;
    bar.report(`step ${event.step} of ${run.totalSteps}, ${duration(event.secondsLeft)} left`, fraction);
    const percent = Math.floor(100 * fraction);
    if (percent === run.percent) return;
    run.percent = percent;
    this.progressEmitter.fire();
  }
}

function summaryOf(workspace: string, id: string | undefined): RunSummary | undefined {
  return listRuns(workspace).find((run) => run.id === id);
}

function resumeAction(run: RunSummary, folder: vscode.Uri): Record<string, () => unknown> {
  return { Resume: () => runCommand('resumeTraining', { run, folder }) };
}

function announce({ run, adapter, verdict }: TrainingResult, folder: vscode.Uri): void {
  if (!adapter) {
    return notify('info', `Stopped "${run.name}" at step ${run.step} of ${run.totalSteps}.`, resumeAction(run, folder));
  }
  reachMilestone('hasTrained');
  const hint = run.kind === 'meta-train' ? 'To fine-tune from it, name it in the setting lapa.training.from.' : '';
  notify(verdict?.outcome === 'worse' ? 'warning' : 'info', `"${adapter.name}" is ready. ${verdict?.summary ?? hint}`, {
    Activate: () => runCommand('activateAdapter', { adapter, folder }),
    Compare: () => runCommand('compareWithActive', { adapter, folder }),
    'Show Metrics': () => runCommand('showMetrics', run.id),
  });
}
