import * as vscode from 'vscode';
import { activateAdapter } from './adapters/activate';
import { registerAdapterCommands } from './adapters/commands';
import { registerAdapterView } from './adapters/view';
import { trackRange } from './editing/snapshot';
import { JobRunner } from './jobs/runner';
import { showError } from './notifications';
import { registerCollect } from './pairs/collect';
import { Learner } from './pairs/learner';
import { PairsReader } from './pairs/reader';
import { registerPanel } from './panel/register';
import { environment, workspaces } from './places';
import { registerReview } from './review/command';
import { registerSample } from './sample';
import type { Services } from './services';
import { preferences } from './settings';
import { registerSetup } from './setup';
import { registerStatusBar } from './statusBar';
import { StorageWatcher } from './storageWatcher';
import { registerTraining } from './training/commands';
import { Trainer } from './training/trainer';
import { registerRunView } from './training/view';

let runner: JobRunner | undefined;

/** Only wires things together. No worker starts until a command needs one. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('LAPA', { log: true });
  const jobs = (runner = new JobRunner(context, log));
  const storage = new StorageWatcher(context);
  const trainer = new Trainer(jobs, storage, log);

  const services: Services = {
    context,
    log,
    environment: (resource) => environment(context, resource),
    workspaces: () => workspaces(context),
    preferences,
    runJob: (name, request, options) => jobs.run(name, request, options),
    onRunEvent: trainer.onRunEvent,
    onDidChangeStorage: storage.onDidChange,
    stopRun: (id) => trainer.stop(id, workspaces(context)),
    resumeRun: (id, resource) => trainer.train('resume', { id }, resource).catch(services.showError),
    activateAdapter: (name, resource) => activateAdapter(services.environment(resource), name, resource),
    showError: (error) => showError(log, error),
    trackRange,
  };

  const reader = new PairsReader(services);
  const learner = new Learner(services);
  context.subscriptions.push(
    log,
    jobs,
    storage,
    reader,
    learner,
    registerReview(services, learner),
    registerTraining(services, trainer, reader),
    registerCollect(services),
    registerAdapterCommands(services, storage),
    registerAdapterView(services),
    registerRunView(services, trainer),
    registerStatusBar(services, jobs, trainer),
    registerSetup(services, jobs),
    registerSample(services),
    registerPanel(services),
  );
}

export async function deactivate(): Promise<void> {
  await runner?.stopWorkers();
}
