// The commands that look after the models and the engine.
import * as vscode from 'vscode';
import { formatBytes } from '../disk/files';
import { registerCommands } from './commands';
import { neededModels } from './jobs/neededModels';
import { requireSupportedPlatform } from './jobs/platform';
import type { JobRunner } from './jobs/runner';
import { confirm, notify } from './notifications';
import { withProgressBar } from './progress';
import type { Services } from './services';

export function registerSetup(services: Services, jobs: JobRunner): vscode.Disposable {
  const { log } = services;

  async function installModels(): Promise<void> {
    const where = services.environment();
    requireSupportedPlatform(where.runtime);
    await jobs.install(neededModels('paraphrase', { text: '', adapter: services.preferences().adapter }, where));
    notify('info', 'The models are installed, so LAPA works offline.');
  }

  async function removeModels(): Promise<void> {
    const detail =
      'Your adapters stay, and so do models that other tools downloaded. LAPA asks before it downloads again.';
    await confirm('warning', 'Remove the models that LAPA downloaded?', detail, 'Remove');
    // Windows cannot delete a file that a process has open.
    await jobs.unloadModels();
    const { freedBytes } = await jobs.run('removeModels', {});
    notify('info', freedBytes > 0 ? `Freed ${formatBytes(freedBytes)}.` : 'LAPA had downloaded no models.');
  }

  async function checkSetup(): Promise<void> {
    requireSupportedPlatform(services.environment().runtime);
    const report = await withProgressBar('Checking the setup', (bar) => jobs.run('doctor', {}, bar));
    log.info(JSON.stringify(report, null, 2));
    const installed = report.models.filter((model) => model.installed).map(({ name }) => name);
    const models = installed.join(', ') || 'none';
    const message = `LAPA runs ${report.engine} on ${report.device}. Models installed: ${models}.`;
    notify('info', message, { 'Show Log': () => log.show() });
  }

  return registerCommands(services, { installModels, removeModels, checkSetup, showLog: () => log.show() });
}
