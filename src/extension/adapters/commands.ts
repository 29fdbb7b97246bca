import * as vscode from 'vscode';
import { adapterNameProblem } from '../../workspace/adapterName';
import { importAdapter, listAdapters, renameAdapter, restoreAdapter } from '../../workspace/adapters';
import { registerCommands, runCommand } from '../commands';
import { answered, notify } from '../notifications';
import { folderOf, requireTrust, scopeIn } from '../places';
import type { Services } from '../services';
import type { StorageWatcher } from '../storageWatcher';
import { asText } from '../text';
import { moveToTrash } from '../trash';
import { activateAdapter, isActive, replaceInSettings } from './activate';
import { summarize } from './describe';
import type { AdapterNode } from './view';

/** A row of the view, or a name from elsewhere. */
type Named = { adapter: { name: string }; folder?: vscode.Uri };

export function registerAdapterCommands(services: Services, storage: StorageWatcher): vscode.Disposable {
  const changing = (change: (services: Services, node: AdapterNode) => Promise<void>) => async (node: AdapterNode) => {
    await change(services, node);
    storage.changed();
  };
  return registerCommands(services, {
    selectAdapter: () => select(services),
    activateAdapter: ({ adapter, folder }: Named) => services.activateAdapter(adapter.name, folder),
    compareWithActive: ({ adapter, folder }: Named) => {
      const active = services.preferences(scopeIn(folder)).adapter;
      return runCommand('compareAdapters', { adapters: [adapter.name, active], folder });
    },
    revealAdapter: ({ adapter }: AdapterNode) =>
      vscode.commands.executeCommand(folderOf() ? 'revealInExplorer' : 'revealFileInOS', vscode.Uri.file(adapter.path)),
    importAdapter: changing(importFile),
    renameAdapter: changing(rename),
    restoreAdapter: changing(restore),
    deleteAdapter: changing(remove),
    refresh: storage.changed,
  });
}

async function select(services: Services, onlyLanguage = false): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const where = services.environment();
  const items: (vscode.QuickPickItem & { choose?: () => Thenable<unknown> })[] = listAdapters(where).map((adapter) => ({
    label: `$(${isActive(services, adapter) ? 'check' : 'blank'}) ${asText(adapter.name)}`,
    description: asText(summarize(adapter)),
    choose: () => activateAdapter(where, adapter.name, document?.uri, onlyLanguage),
  }));
  items.push({ label: '', kind: vscode.QuickPickItemKind.Separator });
  if (document && !onlyLanguage) {
    items.push({
      label: `$(file) Choose for ${document.languageId} files only…`,
      choose: () => select(services, true),
    });
  }
  items.push({ label: '$(add) Fine-tune a new adapter…', choose: () => runCommand('fineTune') });
  const reach = [onlyLanguage && `for ${document?.languageId} files`, folderOf() && `in ${folderOf()?.name}`];
  const placeHolder = ['The adapter that writes suggestions', ...reach.filter(Boolean)].join(' ');
  await answered(await vscode.window.showQuickPick(items, { title: 'Select Active Adapter', placeHolder })).choose?.();
}

async function importFile(services: Services): Promise<void> {
  requireTrust();
  const folder = folderOf()?.uri;
  const filters = { 'LAPA adapters': ['safetensors'] };
  const [file] = answered(
    await vscode.window.showOpenDialog({ title: 'Import Adapter', openLabel: 'Import', filters }),
  );
  const adapter = await importAdapter(services.environment(folder), file.fsPath);
  notify('info', `Imported "${adapter.name}".`, { Activate: () => runCommand('activateAdapter', { adapter, folder }) });
}

async function rename(services: Services, { adapter, folder }: AdapterNode): Promise<void> {
  const options = { title: 'Rename Adapter', value: adapter.name, validateInput: validateName };
  const name = answered(await vscode.window.showInputBox(options));
  if (name === adapter.name) return;
  const path = await renameAdapter(services.environment(folder), adapter.name, name);
  await replaceInSettings(services, folder, adapter, { name, path });
}

async function restore(services: Services, { adapter, folder }: AdapterNode): Promise<void> {
  const { metadata } = await restoreAdapter(services.environment(folder), adapter.name);
  const made = new Date(metadata.created).toLocaleString();
  notify('info', `"${adapter.name}" is now the version of ${made}. Restoring again swaps them back.`);
}

async function remove(services: Services, { adapter, folder }: AdapterNode): Promise<void> {
  await moveToTrash(adapter.path, adapter.name);
  await replaceInSettings(services, folder, adapter);
}

export function validateName(name: string): string | undefined {
  const problem = adapterNameProblem(name);
  return problem && asText(problem);
}
