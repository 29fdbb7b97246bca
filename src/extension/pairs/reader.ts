import { basename } from 'node:path';
import * as vscode from 'vscode';
import { LapaError } from '../../protocol/errors';
import { count, leftOut, plural } from '../../protocol/format';
import type { PairsFile, PairsReport } from '../../protocol/pairs';
import { reachMilestone } from '../commands';
import { confirm } from '../notifications';
import type { Services } from '../services';
import { browse } from './choose';

export interface ReadFile {
  /** With the answers that the user gave. */
  file: PairsFile;
  report: PairsReport;
}

/** Reads files of pairs before they are used, and keeps their bad rows in the Problems view. */
export class PairsReader implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection('lapa');
  /** Files with bad rows, which are read again when they are saved. */
  private readonly faulty = new Map<string, PairsFile>();
  private readonly listener: vscode.Disposable;

  constructor(private readonly services: Services) {
    this.listener = vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const file = this.faulty.get(uri.fsPath);
      if (file) this.inspect(file).catch((error) => services.log.warn(error.message));
    });
  }

  /** `file` may bring the answers of an earlier reading. */
  async read(uri: vscode.Uri, file: PairsFile = { path: uri.fsPath }): Promise<ReadFile> {
    // What the user has just reviewed in the editor is what they mean to train on.
    await vscode.workspace.textDocuments
      .find((document) => document.uri.fsPath === uri.fsPath && document.isDirty)
      ?.save();
    const progress = { location: vscode.ProgressLocation.Window, title: 'Reading pairs' };
    return vscode.window.withProgress(progress, async () => {
      try {
        return await this.inspect(file);
      } catch (error) {
        const oneColumn = error instanceof LapaError && error.code === 'no-pairs' && !error.details;
        if (!oneColumn || !/\.(txt|src)$/i.test(uri.path)) throw error;
        const detail = 'If a second file has their rewrites, line for line, choose it.';
        await confirm('info', `${basename(uri.fsPath)} has sentences but no rewrites.`, detail, 'Choose File…');
        const [targets] = await browse('File of Rewrites', false, vscode.Uri.joinPath(uri, '..'));
        return this.inspect({ path: uri.fsPath, targetPath: targets.fsPath });
      }
    });
  }

  dispose(): void {
    this.problems.dispose();
    this.listener.dispose();
  }

  private async inspect(file: PairsFile): Promise<ReadFile> {
    try {
      const options = { resource: vscode.Uri.file(file.path), onColumns: (answered: PairsFile) => (file = answered) };
      const { report } = await this.services.runJob('pairs', { file }, options);
      this.showProblems(file, report);
      reachMilestone('hasPairs');
      return { file, report };
    } catch (error) {
      const report = error instanceof LapaError && error.code === 'no-pairs' ? error.details : undefined;
      this.showProblems(file, report as PairsReport | undefined);
      throw error;
    }
  }

  private showProblems(file: PairsFile, report?: PairsReport): void {
    const diagnostics = (report?.rejected ?? []).map(({ line, reason }) => {
      const wholeLine = new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
      const diagnostic = new vscode.Diagnostic(wholeLine, `Row left out: ${reason}`, vscode.DiagnosticSeverity.Warning);
      return Object.assign(diagnostic, { source: 'LAPA' });
    });
    this.problems.set(vscode.Uri.file(file.path), diagnostics);
    if (diagnostics.length > 0) this.faulty.set(file.path, file);
    else this.faulty.delete(file.path);
  }
}

export function describeReports(reports: PairsReport[]): string {
  const total = (of: (report: PairsReport) => number): number => reports.reduce((sum, each) => sum + of(each), 0);
  const reasons = new Set(reports.flatMap(({ dropped }) => Object.keys(dropped)));
  const dropped = Object.fromEntries(
    [...reasons].map((reason) => [reason, total((each) => each.dropped[reason] ?? 0)]),
  );
  const files = reports.length === 1 ? basename(reports[0].path) : plural(reports.length, 'file');
  const aligned = total((report) => report.aligned);
  const pairs = total((report) => report.pairs);
  const fromParagraphs = aligned > 0 ? `, ${count(aligned)} of them by aligning paragraphs` : '';
  const sentences = [
    `Read ${plural(pairs, 'pair')} from ${files}${fromParagraphs}.`,
    leftOut(dropped),
    reports.some(({ rejected }) => rejected.length > 0) && 'The Problems view lists the bad rows.',
  ];
  return sentences.filter(Boolean).join(' ');
}
