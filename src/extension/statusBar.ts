import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { JobRunner } from './jobs/runner';
import type { Services } from './services';
import { asText } from './text';
import type { Trainer } from './training/trainer';

export function registerStatusBar(services: Services, jobs: JobRunner, trainer: Trainer): vscode.Disposable {
  const adapterItem = vscode.window.createStatusBarItem('adapter', vscode.StatusBarAlignment.Right);
  adapterItem.name = 'LAPA Adapter';
  adapterItem.command = 'lapa.selectAdapter';
  const runItem = vscode.window.createStatusBarItem('training', vscode.StatusBarAlignment.Left);
  runItem.name = 'LAPA Training';
  runItem.tooltip = 'Show Metrics';
  let device: string | undefined;

  function drawAdapter(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (!document) return adapterItem.hide();
    const adapter = basename(services.preferences(document).adapter, '.safetensors');
    adapterItem.text = asText(`LAPA: ${adapter}${device ? ` · ${device.split(' ')[0].toUpperCase()}` : ''}`);
    adapterItem.tooltip = asText(`Select Active Adapter${device ? ` (runs on ${device})` : ''}`);
    adapterItem.show();
  }

  function drawRun(): void {
    const run = trainer.current;
    if (!run) return runItem.hide();
    runItem.text = `$(loading~spin) ${asText(run.name)} ${run.percent}%`;
    runItem.command = { command: 'lapa.showMetrics', title: 'Show Metrics', arguments: [run.id] };
    runItem.show();
  }

  drawAdapter();
  return vscode.Disposable.from(
    adapterItem,
    runItem,
    vscode.window.onDidChangeActiveTextEditor(drawAdapter),
    // It also fires when a document changes its language.
    vscode.workspace.onDidOpenTextDocument(drawAdapter),
    vscode.workspace.onDidChangeConfiguration(drawAdapter),
    trainer.onDidProgress(drawRun),
    jobs.onDidChangeDevice((latest) => {
      device = latest;
      drawAdapter();
    }),
  );
}
