// Where a document's adapters and runs are kept.
import * as vscode from 'vscode';
import { LapaError } from '../protocol/errors';
import type { JobEnvironment } from '../protocol/jobs';
import { runtimeOptions } from './settings';

/**
 * The folders that may hold `.lapa`. An untrusted one may not, since an adapter file names the model that it
 * loads, and could take a shipped adapter's name.
 */
export function usableFolders(): vscode.WorkspaceFolder[] {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  return folders.filter(({ uri }) => uri.scheme === 'file');
}

/** The folder of a resource, by default of the active editor. What lies outside every folder uses the first. */
export function folderOf(resource = vscode.window.activeTextEditor?.document.uri): vscode.WorkspaceFolder | undefined {
  const folders = usableFolders();
  const index = resource && vscode.workspace.getWorkspaceFolder(resource)?.index;
  return folders.find((folder) => folder.index === index) ?? folders[0];
}

/** What to read a folder's settings for: the active document if it belongs there, since its language counts too. */
export function scopeIn(resource?: vscode.Uri): vscode.TextDocument | vscode.Uri | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && folderOf(document.uri)?.index === folderOf(resource)?.index ? document : folderOf(resource)?.uri;
}

export function workspaces(context: vscode.ExtensionContext): vscode.Uri[] {
  const folders = usableFolders().map(({ uri }) => uri);
  return folders.length > 0 ? folders : [vscode.Uri.file(context.globalStorageUri.fsPath)];
}

export function environment(context: vscode.ExtensionContext, resource?: vscode.Uri): JobEnvironment {
  return {
    workspace: (folderOf(resource)?.uri ?? context.globalStorageUri).fsPath,
    resources: context.asAbsolutePath('resources'),
    runtime: runtimeOptions(),
  };
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new LapaError('usage', 'In Restricted Mode LAPA only paraphrases. Run "Manage Workspace Trust" to do more.');
}
