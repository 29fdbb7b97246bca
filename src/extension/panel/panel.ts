import * as vscode from 'vscode';
import type { HostMessage } from '../../protocol/panel';
import type { Services } from '../services';
import { pageHtml } from './pageHtml';

export const VIEW_TYPE = 'lapa.panel';

// Changes that come closer together than this are drawn as one.
const REDRAW_MILLISECONDS = 40;

/** An editor tab that shows the page. Subclasses own what it draws. */
export abstract class Panel {
  private tab?: vscode.WebviewPanel;
  private redrawTimer?: NodeJS.Timeout;
  private sent?: string;

  constructor(
    protected readonly services: Services,
    private readonly title: string,
  ) {}

  protected abstract describe(): HostMessage;
  /** The message is as the page sent it, unchecked. */
  protected abstract receive(message: unknown): Promise<void>;
  /** What has to run while the tab is open. */
  protected abstract whileOpen(): vscode.Disposable;

  get isOpen(): boolean {
    return this.tab !== undefined;
  }

  /** Takes over a tab: a new one, or one that the editor restored after a reload. */
  adopt(tab: vscode.WebviewPanel): void {
    const { webview } = (this.tab = tab);
    const file = (...path: string[]): vscode.Uri => vscode.Uri.joinPath(this.services.context.extensionUri, ...path);
    const address = (...path: string[]): string => webview.asWebviewUri(file(...path)).toString();
    const listeners = vscode.Disposable.from(
      this.whileOpen(),
      webview.onDidReceiveMessage((message) => this.handle(message)),
      tab.onDidChangeViewState(() => this.redraw()),
      this.services.onDidChangeStorage(() => this.redraw()),
    );
    tab.onDidDispose(() => {
      this.tab = undefined;
      listeners.dispose();
    });
    tab.iconPath = file('media', 'icon.png');
    webview.options = { enableScripts: true, localResourceRoots: [file('dist'), file('media')] };
    webview.html = pageHtml(webview.cspSource, address('dist', 'panel.js'), address('media', 'panel.css'));
  }

  protected reveal(preserveFocus: boolean): void {
    if (this.tab) this.tab.reveal(undefined, preserveFocus);
    else {
      const viewColumn = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, this.title, { viewColumn, preserveFocus }));
    }
    this.redraw();
  }

  protected redraw(): void {
    this.redrawTimer ??= setTimeout(() => {
      this.redrawTimer = undefined;
      try {
        if (this.tab?.visible) this.send(this.tab.webview);
      } catch (error) {
        // Redrawing is periodic, so a notification would come back every second.
        this.services.log.error(error as Error);
      }
    }, REDRAW_MILLISECONDS);
  }

  private send(webview: vscode.Webview): void {
    const message = this.describe();
    const json = JSON.stringify(message);
    if (json !== this.sent) void webview.postMessage(message);
    this.sent = json;
  }

  private async handle(message: { type?: unknown }): Promise<void> {
    try {
      // A hidden page is discarded, and starts afresh when it is shown again.
      if (message.type === 'ready') this.sent = undefined;
      else await this.receive(message);
    } catch (error) {
      this.services.showError(error);
    }
    this.redraw();
  }
}
