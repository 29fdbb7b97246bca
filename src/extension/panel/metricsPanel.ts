import { dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULT_ADAPTER } from '../../protocol/adapters';
import { type Bookmark, type HostMessage, metricsMessageSchema, type ShownRun } from '../../protocol/panel';
import type { RunStatus } from '../../protocol/runs';
import { adaptersFolder, findAdapter } from '../../workspace/adapters';
import { isActive } from '../adapters/activate';
import type { Services } from '../services';
import type { CompareOptions } from './comparePanel';
import { Panel } from './panel';
import { type ListedRun, RunBoard } from './runBoard';

// Polling also sees what no event reports: a run on another machine, or one whose process has died.
const POLL_MILLISECONDS = 1000;

export class MetricsPanel extends Panel {
  private board = new RunBoard();
  /** Absent while the latest samples are followed. */
  private samples?: { id: string; index: number };
  /** Runs asked to stop or resume, with the status that they had then. */
  private readonly asked = new Map<string, RunStatus>();

  constructor(
    services: Services,
    private readonly compare: (options: CompareOptions) => Promise<void>,
  ) {
    super(services, 'LAPA Metrics');
  }

  /** With a run, the panel opens as a companion to its training, and leaves the keyboard where it is. */
  open(id?: string): void {
    if (id) this.board.show(id);
    this.reveal(id !== undefined);
  }

  restore(tab: vscode.WebviewPanel, { shown, overlays }: Bookmark<'metrics'>): void {
    this.board = new RunBoard(shown, overlays);
    this.adopt(tab);
  }

  protected whileOpen(): vscode.Disposable {
    const poll = setInterval(() => this.redraw(), POLL_MILLISECONDS);
    const events = this.services.onRunEvent(({ event }) => event.type !== 'step' && this.redraw());
    return new vscode.Disposable(() => {
      clearInterval(poll);
      events.dispose();
      this.board = new RunBoard();
    });
  }

  protected describe(): HostMessage {
    const { board } = this;
    board.refresh(this.services.workspaces().map(({ fsPath }) => fsPath));
    for (const { id, status } of board.runs) if (this.asked.get(id) !== status) this.asked.delete(id);
    return {
      state: {
        view: 'metrics',
        runs: board.runs,
        shown: board.shown && this.detailsOf(board.shown),
        drawn: board.drawing(),
      },
      bookmark: { view: 'metrics', shown: board.shownId, overlays: board.overlays },
    };
  }

  protected async receive(unchecked: unknown): Promise<void> {
    const message = metricsMessageSchema.parse(unchecked);
    if (message.type === 'fineTune') return vscode.commands.executeCommand('lapa.fineTune');
    const run = this.board.runs.find(({ id }) => id === message.id);
    if (!run) return;
    const { id } = run;
    switch (message.type) {
      case 'show':
        return this.board.show(id);
      case 'overlay':
        return this.board.overlay(id, message.on);
      case 'samples':
        this.samples =
          message.index < this.board.history(id).sampleCount - 1 ? { id, index: message.index } : undefined;
        return;
      case 'stop':
        this.asked.set(id, run.status);
        return this.services.stopRun(id);
      case 'resume':
        return this.resume(run);
      case 'activate':
        return this.services.activateAdapter(this.adapterOf(run), folderUri(run));
      case 'compareWithParent':
        return this.compareWithParent(run);
    }
  }

  private detailsOf(run: ListedRun): ShownRun {
    return {
      ...run,
      ...this.board.history(run.id).details(this.samples?.id === run.id ? this.samples.index : undefined),
      pending: this.asked.has(run.id),
      active: isActive(this.services, this.placeOf(run), folderUri(run)),
    };
  }

  private async resume(run: ListedRun): Promise<void> {
    this.asked.set(run.id, run.status);
    this.redraw();
    try {
      await this.services.resumeRun(run.id, folderUri(run));
    } finally {
      this.asked.delete(run.id);
    }
  }

  private compareWithParent(run: ListedRun): Promise<void> {
    const { verdict, samples } = this.board.history(run.id).details();
    return this.compare({
      adapters: [this.adapterOf(run), verdict?.parent?.name ?? DEFAULT_ADAPTER],
      text: samples?.samples[0]?.source,
      folder: folderUri(run),
    });
  }

  /** The name of the run's adapter, or its path if it was written outside the workspace's adapters. */
  private adapterOf(run: ListedRun): string {
    const place = this.placeOf(run);
    const { name, path, origin } = findAdapter(this.services.environment(folderUri(run)), place.name ?? place.path);
    return origin === 'file' ? path : name;
  }

  /** Where the run's adapter is or will be. Outside the workspace's adapters, its name does not find it. */
  private placeOf({ id, name, workspace }: ListedRun): { name?: string; path: string } {
    const written = this.board.history(id).finished?.adapterPath;
    const folder = adaptersFolder(workspace);
    // The logged path is absolute, and the workspace may have been moved or copied since.
    const usual = !written || dirname(written).endsWith(relative(workspace, folder));
    return usual ? { name, path: join(folder, `${name}.safetensors`) } : { path: written };
  }
}

function folderUri({ workspace }: ListedRun): vscode.Uri {
  return vscode.Uri.file(workspace);
}
