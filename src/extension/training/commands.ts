import { parse } from 'node:path';
import * as vscode from 'vscode';
import type { PairsFile } from '../../protocol/pairs';
import { listAdapters } from '../../workspace/adapters';
import { runFolder } from '../../workspace/runs';
import { validateName } from '../adapters/commands';
import { registerCommands, runCommand } from '../commands';
import { answered, notify } from '../notifications';
import { choosePairsFiles } from '../pairs/choose';
import { describeReports, type PairsReader, type ReadFile } from '../pairs/reader';
import { requireTrust } from '../places';
import type { Services } from '../services';
import { fineTuneSettings, metaTrainSettings } from '../settings';
import { asText } from '../text';
import { moveToTrash } from '../trash';
import type { Trainer } from './trainer';
import { type RunNode, runNodes } from './view';

export function registerTraining(services: Services, trainer: Trainer, reader: PairsReader): vscode.Disposable {
  /** The Explorer passes the clicked file. A view's title bar may pass one of its rows. */
  async function oneFile(title: string, clicked: unknown): Promise<vscode.Uri> {
    return clicked instanceof vscode.Uri ? clicked : (await choosePairsFiles(title, false))[0];
  }

  async function fineTune(clicked?: unknown, answers?: PairsFile): Promise<void> {
    trainer.requireIdle();
    const title = 'Fine-Tune Adapter';
    const uri = await oneFile(title, clicked);
    const read = await reader.read(uri, answers);
    const name = await askForName(services, title, [read], parse(uri.fsPath).name);
    await trainer.train('fineTune', { ...fineTuneSettings(uri), name, file: read.file }, uri);
  }

  async function metaTrain(clicked?: unknown, selected?: vscode.Uri[]): Promise<void> {
    trainer.requireIdle();
    const title = 'Meta-Train Adapter';
    const uris = clicked instanceof vscode.Uri ? (selected ?? [clicked]) : await choosePairsFiles(title, true);
    const reads: ReadFile[] = [];
    for (const uri of uris) reads.push(await reader.read(uri));
    const name = await askForName(services, title, reads, 'meta');
    await trainer.train(
      'metaTrain',
      { ...metaTrainSettings(uris[0]), name, files: reads.map(({ file }) => file) },
      uris[0],
    );
  }

  async function checkPairs(clicked?: unknown): Promise<void> {
    requireTrust();
    const uri = await oneFile('Check File of Pairs', clicked);
    const { file, report } = await reader.read(uri);
    notify('info', describeReports([report]), { 'Fine-Tune': () => fineTune(uri, file).catch(services.showError) });
  }

  async function stopTraining(node?: RunNode): Promise<void> {
    if (!node && trainer.current) return trainer.current.cancellation.cancel();
    const chosen = node ?? (await chooseRun(services, 'stoppable', 'Stop Training', 'Nothing is training.'));
    if (chosen) services.stopRun(chosen.run.id);
  }

  async function resumeTraining(node?: RunNode): Promise<void> {
    trainer.requireIdle();
    const chosen = node ?? (await chooseRun(services, 'resumable', 'Resume Training', 'There is no run to resume.'));
    if (chosen) await services.resumeRun(chosen.run.id, chosen.folder);
  }

  async function deleteRun({ run, folder }: RunNode): Promise<void> {
    await moveToTrash(runFolder(folder.fsPath, run.id), run.name);
    await runCommand('refresh');
  }

  const showRun = ({ run }: RunNode): unknown => runCommand('showMetrics', run.id);
  return registerCommands(services, {
    // The Explorer's second argument is its selection.
    fineTune: (clicked?: unknown) => fineTune(clicked),
    metaTrain,
    checkPairs,
    stopTraining,
    resumeTraining,
    deleteRun,
    showRun,
  });
}

/** The last step before training, so it also says what was read. */
async function askForName(services: Services, title: string, reads: ReadFile[], suggested: string): Promise<string> {
  const existing = listAdapters(services.environment(vscode.Uri.file(reads[0].file.path)));
  const named = (name: string): boolean => existing.some((other) => other.name.toLowerCase() === name.toLowerCase());
  let value = suggested;
  for (let number = 2; named(value); number++) value = `${suggested}-${number}`;
  const report = describeReports(reads.map((read) => read.report));
  services.log.info(report);
  const replacing = {
    message: 'This takes the place of the adapter of that name.',
    severity: vscode.InputBoxValidationSeverity.Warning,
  };
  return answered(
    await vscode.window.showInputBox({
      title: `${title}: Name`,
      value,
      prompt: asText(report),
      ignoreFocusOut: true,
      validateInput: (name) => validateName(name) ?? (named(name) ? replacing : undefined),
    }),
  );
}

async function chooseRun(
  services: Services,
  state: string,
  title: string,
  ifNone: string,
): Promise<RunNode | undefined> {
  const nodes = services
    .workspaces()
    .flatMap(runNodes)
    .filter(({ contextValue }) => contextValue === state);
  if (nodes.length === 0) return void notify('info', ifNone);
  const items = nodes.map((node) => ({ label: asText(node.run.name), description: String(node.description), node }));
  return (await vscode.window.showQuickPick(items, { title }))?.node;
}
