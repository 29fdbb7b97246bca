import * as vscode from 'vscode';
import { findAdapter, type Where } from '../../workspace/adapters';
import { reachMilestone } from '../commands';
import { folderOf, scopeIn } from '../places';
import { configuration } from '../settings';
import { asText } from '../text';

const MESSAGE_MS = 5000;

/**
 * Sets `lapa.adapter` for the resource's folder, or for the user where there is none. If the active document's
 * language has an adapter of its own, that setting is the one to change, or nothing would seem to happen.
 */
export async function activateAdapter(
  where: Where,
  name: string,
  resource?: vscode.Uri,
  onlyLanguage = false,
): Promise<void> {
  const { origin, path } = findAdapter(where, name);
  const folder = folderOf(resource);
  const settings = configuration(scopeIn(resource));
  const set = settings.inspect('adapter');
  const languageValue = set?.globalLanguageValue ?? set?.workspaceLanguageValue ?? set?.workspaceFolderLanguageValue;
  const forLanguage = onlyLanguage || languageValue !== undefined;
  // A user setting reaches every folder, and there only a shipped adapter is known by its name.
  const value = folder || origin === 'shipped' ? name : path;
  const { WorkspaceFolder, Global } = vscode.ConfigurationTarget;
  await settings.update('adapter', value, folder ? WorkspaceFolder : Global, forLanguage);
  reachMilestone('hasActivated');
  vscode.window.setStatusBarMessage(asText(`LAPA now writes with "${name}"`), MESSAGE_MS);
}

/** Points the settings that name an adapter at another, or with no replacement back at the default. */
export async function replaceInSettings(folder: vscode.Uri, old: string, replacement?: string): Promise<void> {
  const target = folderOf(folder) ? vscode.ConfigurationTarget.WorkspaceFolder : vscode.ConfigurationTarget.Global;
  const general = vscode.workspace.getConfiguration('lapa', folder);
  for (const languageId of general.inspect('adapter')?.languageIds ?? []) {
    const settings = vscode.workspace.getConfiguration('lapa', { uri: folder, languageId });
    const set = settings.inspect('adapter');
    const value = folderOf(folder) ? set?.workspaceFolderLanguageValue : set?.globalLanguageValue;
    if (value === old) await settings.update('adapter', replacement, target, true);
  }
  if (general.get('adapter') === old) await general.update('adapter', replacement, target);
}
