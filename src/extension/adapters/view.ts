import * as vscode from 'vscode';
import type { AdapterEntry } from '../../protocol/adapters';
import { previousVersions } from '../../workspace/adapterHistory';
import { listAdapters } from '../../workspace/adapters';
import type { Services } from '../services';
import { Node, registerFolderTree } from '../tree';
import { isActive } from './activate';
import { facts, summarize } from './describe';

export class AdapterNode extends Node {
  constructor(
    readonly adapter: AdapterEntry,
    readonly folder: vscode.Uri,
    active: boolean,
  ) {
    super(adapter.name, vscode.TreeItemCollapsibleState.Collapsed);
    const known = facts(adapter);
    const state = adapter.problem ? 'unreadable' : active ? 'active' : 'inactive';
    const icon = { unreadable: 'warning', active: 'pass-filled', inactive: 'circle-large-outline' }[state];
    this.id = `${folder} ${adapter.path}`;
    this.description = summarize(adapter);
    this.tooltip = [adapter.name, ...known.map((fact) => fact.join(': '))].join('\n');
    this.iconPath = new vscode.ThemeIcon(icon);
    this.accessibilityInformation = { label: `${adapter.name}, ${state}, ${this.description}` };
    this.contextValue = `${state} ${adapter.origin}${previousVersions(adapter.path).length > 0 ? ' replaced' : ''}`;
    this.children = known.map(([label, value]) =>
      Object.assign(new Node(label), { description: value, tooltip: value }),
    );
  }
}

export function registerAdapterView(services: Services): vscode.Disposable {
  function nodesOf(folder: vscode.Uri): AdapterNode[] {
    return listAdapters(services.environment(folder)).map(
      (adapter) => new AdapterNode(adapter, folder, isActive(services, adapter, folder)),
    );
  }
  const triggers = [vscode.workspace.onDidChangeConfiguration, vscode.window.onDidChangeActiveTextEditor];
  return registerFolderTree(services, 'lapa.adapters', nodesOf, triggers);
}
