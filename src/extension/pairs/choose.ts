import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { answered } from '../notifications';
import { folderOf } from '../places';
import { asText } from '../text';

/** Plain text and JSON can hold pairs too, but most such files do not, so they are left to the file dialog. */
const LIKELY_EXTENSIONS = ['csv', 'tsv', 'jsonl', 'ndjson', 'xlsx'];
const MOST_LISTED = 200;

/** Offers the workspace's likely files of pairs, the one in the active editor first. */
export async function choosePairsFiles(title: string, many: boolean): Promise<vscode.Uri[]> {
  const excluded = '{**/node_modules/**,**/.lapa/runs/**}';
  const found = await vscode.workspace.findFiles(`**/*.{${LIKELY_EXTENSIONS}}`, excluded, MOST_LISTED);
  const active = vscode.window.activeTextEditor?.document.uri;
  const open = active?.scheme === 'file' && LIKELY_EXTENSIONS.some((ending) => active.path.endsWith(`.${ending}`));
  const paths = new Set([...(open ? [active.fsPath] : []), ...found.map(({ fsPath }) => fsPath).sort()]);
  if (paths.size === 0) return browse(title, many);

  const items: (vscode.QuickPickItem & { uri?: vscode.Uri })[] = [...paths].map((path) => ({
    label: asText(basename(path)),
    description: asText(dirname(vscode.workspace.asRelativePath(path)).replace(/^\.$/, '')),
    uri: vscode.Uri.file(path),
  }));
  items.push({ label: '$(folder-opened) Browse…', alwaysShow: true });
  const placeHolder = `Choose ${many ? 'files' : 'a file'} of sentences before and after editing`;
  const options = { title, placeHolder, canPickMany: many, matchOnDescription: true };
  const picked = [answered(await vscode.window.showQuickPick(items, options))].flat();
  const uris = picked.flatMap(({ uri }) => uri ?? []);
  if (uris.length < picked.length) uris.push(...(await browse(title, many)));
  return answered(uris.length > 0 ? uris : undefined);
}

export async function browse(
  title: string,
  canSelectMany: boolean,
  defaultUri = folderOf()?.uri,
): Promise<vscode.Uri[]> {
  return answered(await vscode.window.showOpenDialog({ title, canSelectMany, defaultUri }));
}
