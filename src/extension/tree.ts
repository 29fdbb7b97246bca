import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Services } from './services';

export class Node extends vscode.TreeItem {
  children?: Node[];
}

/** A view of what each folder holds, grouped by folder where there are several. */
export function registerFolderTree(
  services: Services,
  id: string,
  nodesOf: (folder: vscode.Uri) => Node[],
  triggers: vscode.Event<unknown>[],
): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  function roots(): Node[] {
    const folders = services.workspaces();
    if (folders.length === 1) return nodesOf(folders[0]);
    const groups = folders.map((folder) => {
      const name = vscode.workspace.getWorkspaceFolder(folder)?.name ?? basename(folder.fsPath);
      const group = new Node(name, vscode.TreeItemCollapsibleState.Expanded);
      return Object.assign(group, { id: folder.toString(), children: nodesOf(folder) });
    });
    return groups.filter(({ children }) => children.length > 0);
  }
  return vscode.Disposable.from(
    changed,
    ...[services.onDidChangeStorage, ...triggers].map((trigger) => trigger(() => changed.fire())),
    vscode.window.registerTreeDataProvider<Node>(id, {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => node,
      getChildren: (node) => (node ? node.children : roots()),
    }),
  );
}
