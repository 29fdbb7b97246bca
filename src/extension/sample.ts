import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { registerCommands, runCommand } from './commands';
import type { Services } from './services';

export function registerSample(services: Services): vscode.Disposable {
  /** A copy, which the user may edit. */
  async function sampleFile(name: string): Promise<vscode.Uri> {
    const folder = join(services.context.globalStorageUri.fsPath, 'sample');
    await cp(services.context.asAbsolutePath('resources/sample'), folder, { recursive: true, force: false });
    return vscode.Uri.file(join(folder, name));
  }
  return registerCommands(services, {
    openSample: async () => vscode.window.showTextDocument(await sampleFile('guide.md'), { preview: false }),
    fineTuneOnSample: async () => runCommand('fineTune', await sampleFile('house-style.csv')),
  });
}
