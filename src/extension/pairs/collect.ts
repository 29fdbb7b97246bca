import * as vscode from 'vscode';
import { LapaError } from '../../protocol/errors';
import { leftOut, plural } from '../../protocol/format';
import { reachMilestone, registerCommands, runCommand } from '../commands';
import { answered, notify } from '../notifications';
import { requireTrust, usableFolders } from '../places';
import { withProgressBar } from '../progress';
import type { Services } from '../services';

export function registerCollect(services: Services): vscode.Disposable {
  return registerCommands(services, { collectPairs: () => collect(services) });
}

async function collect(services: Services): Promise<void> {
  requireTrust();
  const folders = usableFolders();
  if (folders.length === 0) throw new LapaError('usage', 'Open a folder that is in a Git repository first.');
  const placeHolder = 'Whose history should be searched?';
  const folder =
    folders.length === 1 ? folders[0] : answered(await vscode.window.showWorkspaceFolderPick({ placeHolder }));
  const out = vscode.Uri.joinPath(folder.uri, '.lapa', 'history.jsonl');
  const result = await withProgressBar('Collecting pairs', (bar) =>
    services.runJob('collect', { paths: [], out: out.fsPath }, { ...bar, resource: folder.uri }),
  ).catch((error) => {
    // A history with no rewordings is an answer, not a failure.
    if (error instanceof LapaError && error.code === 'no-pairs') return notify('info', error.message);
    throw error;
  });
  if (!result) return;
  const { pairs, commits, dropped } = result;
  const searched = plural(commits, 'commit');
  if (pairs === 0) return notify('info', `Found no new reworded sentences in ${searched}. ${leftOut(dropped)}`.trim());

  services.log.info(`Collected ${plural(pairs, 'pair')} from ${searched}. ${leftOut(dropped)}`.trim());
  reachMilestone('hasPairs');
  await openForReview(out);
  notify(
    'info',
    `Found ${plural(pairs, 'pair')} in ${searched}. Delete the lines that are not your style, then fine-tune.`,
    {
      'Fine-Tune': () => runCommand('fineTune', out),
    },
  );
}

/** A pair is one long line, so the lines are wrapped. */
export async function openForReview(file: vscode.Uri): Promise<void> {
  const wasOpen = vscode.workspace.textDocuments.some(({ uri }) => uri.fsPath === file.fsPath);
  const { document } = await vscode.window.showTextDocument(file, { preview: false });
  const wraps = vscode.workspace.getConfiguration('editor', document).get('wordWrap') !== 'off';
  if (!wasOpen && !wraps) await vscode.commands.executeCommand('editor.action.toggleWordWrap');
}
