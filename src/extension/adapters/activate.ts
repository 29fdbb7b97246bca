import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULT_ADAPTER } from '../../protocol/adapters';
import { findAdapter, listAdapters, refersTo, type Where } from '../../workspace/adapters';
import { reachMilestone } from '../commands';
import { folderOf, scopeIn, usableFolders } from '../places';
import type { Services } from '../services';
import { configuration } from '../settings';
import { asText } from '../text';

const MESSAGE_MS = 5000;

const { Global, Workspace, WorkspaceFolder } = vscode.ConfigurationTarget;
/** Where a setting can stand, with the names that `inspect` has for its value there, and for a language's. */
const LEVELS = [
  [WorkspaceFolder, 'workspaceFolderValue', 'workspaceFolderLanguageValue'],
  [Workspace, 'workspaceValue', 'workspaceLanguageValue'],
  [Global, 'globalValue', 'globalLanguageValue'],
] as const;

type Located = { name: string; path: string };

/** The setting may hold a name or a path. An adapter outside the folder's list has only a path. */
export function isActive(services: Services, adapter: { name?: string; path: string }, folder?: vscode.Uri): boolean {
  return refersTo(services.environment(folder), services.preferences(scopeIn(folder)).adapter, adapter);
}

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
  await settings.update('adapter', value, folder ? WorkspaceFolder : Global, forLanguage);
  reachMilestone('hasActivated');
  vscode.window.setStatusBarMessage(asText(`LAPA now writes with "${name}"`), MESSAGE_MS);
}

/** Points every setting that means an adapter at its replacement, or with none back at the default. */
export async function replaceInSettings(
  services: Services,
  folder: vscode.Uri,
  old: Located,
  replacement?: Located,
): Promise<void> {
  const where = services.environment(folder);
  const levels = folderOf(folder) ? LEVELS : LEVELS.filter(([level]) => level === Global);
  const languageIds = vscode.workspace.getConfiguration('lapa', folder).inspect('adapter')?.languageIds ?? [];
  for (const languageId of [undefined, ...languageIds]) {
    const forLanguage = languageId !== undefined;
    for (const [level, generalKey, languageKey] of levels) {
      const settings = vscode.workspace.getConfiguration('lapa', forLanguage ? { uri: folder, languageId } : folder);
      const value = settings.inspect('adapter')?.[forLanguage ? languageKey : generalKey];
      if (typeof value !== 'string' || !refersTo(where, value, old)) continue;
      const next = isAbsolute(value) ? replacement?.path : replacement?.name;
      if (level === WorkspaceFolder || !servesOtherFolder(services, where, value)) {
        await settings.update('adapter', next, level, forLanguage);
      } else if (settings.get('adapter') === value) {
        await settings.update('adapter', next ?? DEFAULT_ADAPTER, WorkspaceFolder, forLanguage);
      }
    }
  }
}

/** A setting that folders share may name an adapter that each has its own of. */
function servesOtherFolder(services: Services, own: Where, value: string): boolean {
  return usableFolders()
    .map(({ uri }) => services.environment(uri))
    .filter(({ workspace }) => workspace !== own.workspace)
    .some((other) => listAdapters(other).some((adapter) => refersTo(other, value, adapter)));
}
