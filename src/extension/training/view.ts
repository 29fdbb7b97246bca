import * as vscode from 'vscode';
import { moment } from '../../panel/format';
import type { RunStatus, RunSummary } from '../../protocol/runs';
import { listRuns } from '../../workspace/runs';
import type { Services } from '../services';
import { Node, registerFolderTree } from '../tree';
import type { Trainer } from './trainer';

const LOOKS: Record<RunStatus, { icon: string; color?: string; state: 'stoppable' | 'resumable' | 'over' }> = {
  running: { icon: 'loading~spin', state: 'stoppable' },
  finished: { icon: 'pass', color: 'testing.iconPassed', state: 'over' },
  stopped: { icon: 'debug-pause', state: 'resumable' },
  interrupted: { icon: 'debug-disconnect', color: 'list.warningForeground', state: 'resumable' },
  failed: { icon: 'error', color: 'list.errorForeground', state: 'resumable' },
  unreadable: { icon: 'warning', color: 'list.warningForeground', state: 'over' },
};

export class RunNode extends Node {
  constructor(
    readonly run: RunSummary,
    readonly folder: vscode.Uri,
  ) {
    super(run.name);
    const { icon, color, state } = LOOKS[run.status];
    const started = moment(run.created);
    const progress = state !== 'over' && run.totalSteps > 0 ? `, step ${run.step} of ${run.totalSteps}` : '';
    this.id = `${folder} ${run.id}`;
    this.description = `${run.status}${progress} · ${started}`;
    this.tooltip = [`${run.name} (${run.kind})`, this.description, run.problem].filter(Boolean).join('\n');
    this.iconPath = new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
    this.contextValue = state;
    this.command = { command: 'lapa.showMetrics', title: 'Show Metrics', arguments: [run.id] };
  }
}

export function runNodes(folder: vscode.Uri): RunNode[] {
  return listRuns(folder.fsPath).map((run) => new RunNode(run, folder));
}

export function registerRunView(services: Services, trainer: Trainer): vscode.Disposable {
  return registerFolderTree(services, 'lapa.runs', runNodes, [trainer.onDidProgress]);
}
