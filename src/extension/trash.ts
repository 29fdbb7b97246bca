import * as vscode from 'vscode';
import { confirm } from './notifications';

/** Deletes to the trash. Where there is none, as on a remote machine, it asks before deleting for good. */
export async function moveToTrash(path: string, name: string): Promise<void> {
  const uri = vscode.Uri.file(path);
  try {
    await vscode.workspace.fs.delete(uri, { recursive: true, useTrash: true });
  } catch {
    await confirm(
      'warning',
      `Delete "${name}" permanently?`,
      'It cannot be moved to the trash here.',
      'Delete Permanently',
    );
    await vscode.workspace.fs.delete(uri, { recursive: true });
  }
}
