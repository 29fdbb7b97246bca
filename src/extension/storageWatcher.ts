import * as vscode from 'vscode';
import { workspaces } from './places';

const SETTLE_MS = 200;

/** Tells when adapters or runs change on disk, also where the CLI or another window changed them. */
export class StorageWatcher implements vscode.Disposable {
  private readonly emitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.emitter.event;
  private readonly listeners: vscode.Disposable[];
  private watchers: vscode.Disposable[] = [];
  private timer?: NodeJS.Timeout;

  constructor(private readonly context: vscode.ExtensionContext) {
    const moved = (): void => {
      this.watch();
      this.changed();
    };
    this.listeners = [
      vscode.workspace.onDidChangeWorkspaceFolders(moved),
      vscode.workspace.onDidGrantWorkspaceTrust(moved),
      // A process that dies changes no file, and watchers miss changes on some network drives.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.changed()),
    ];
    this.watch();
  }

  readonly changed = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.emitter.fire(), SETTLE_MS);
  };

  private watch(): void {
    for (const watcher of this.watchers) watcher.dispose();
    this.watchers = workspaces(this.context).map((folder) => {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '.lapa/**'));
      watcher.onDidCreate(this.changed);
      watcher.onDidDelete(this.changed);
      // A run's log grows with every step, and its status changes only as its lock comes and goes.
      watcher.onDidChange(({ path }) => path.endsWith('.safetensors') && this.changed());
      return watcher;
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.listeners, ...this.watchers, this.emitter).dispose();
  }
}
