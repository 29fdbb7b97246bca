import * as vscode from 'vscode';
import { bookmarkSchema } from '../../protocol/panel';
import { registerCommands } from '../commands';
import type { Services } from '../services';
import { type CompareOptions, ComparePanel } from './comparePanel';
import { MetricsPanel } from './metricsPanel';
import { VIEW_TYPE } from './panel';

export function registerPanel(services: Services): vscode.Disposable {
  const compare = new ComparePanel(services);
  const metrics = new MetricsPanel(services, (options) => compare.open(options));

  async function deserializeWebviewPanel(tab: vscode.WebviewPanel, state: unknown): Promise<void> {
    const { data: bookmark } = bookmarkSchema.safeParse(state);
    // A hidden tab is restored only when shown, by which time a command may have opened its twin.
    if (bookmark?.view === 'metrics' && !metrics.isOpen) metrics.restore(tab, bookmark);
    else if (bookmark?.view === 'compare' && !compare.isOpen) await compare.restore(tab, bookmark);
    else tab.dispose();
  }

  return vscode.Disposable.from(
    compare,
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
    // Menus pass whatever they belong to as the first argument.
    registerCommands(services, {
      showMetrics: (id?: unknown) => metrics.open(typeof id === 'string' ? id : undefined),
      compareAdapters: (target?: CompareOptions | vscode.Uri) =>
        compare.open(
          target instanceof vscode.Uri
            ? { file: target.fsPath }
            : { adapters: target?.adapters, file: target?.file, folder: target?.folder },
        ),
    }),
  );
}
