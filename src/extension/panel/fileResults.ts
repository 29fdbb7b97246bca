import { basename, extname, join } from 'node:path';
import * as vscode from 'vscode';
import type { CompareResult } from '../../protocol/comparison';
import { leftOut } from '../../protocol/format';
import type { ComparisonSummary, FileComparison } from '../../protocol/panel';
import { type ExampleQuery, ExampleTable } from './exampleTable';
import { comparisonCsv, comparisonMarkdown } from './exports';

const FORMATS = {
  csv: { label: 'CSV', extension: 'csv', write: comparisonCsv },
  markdown: { label: 'Markdown', extension: 'md', write: comparisonMarkdown },
};

/** A finished comparison on a file, as the user browses and exports it. */
export class FileResults {
  private readonly summary: ComparisonSummary;
  private readonly table: ExampleTable;

  constructor(result: CompareResult) {
    const { sources, raw, signature, report } = result;
    const warnings = [...result.warnings, leftOut(report.dropped)].filter(Boolean);
    const systems = result.systems.map((system) => ({ ...system, outputs: undefined }));
    this.summary = { file: basename(report.path), size: sources.length, raw, signature, warnings, systems };
    this.table = new ExampleTable(result);
  }

  describe(query: ExampleQuery): FileComparison {
    return { summary: this.summary, examples: this.table.page(query) };
  }

  /** Exports every example that the query matches, in its order. */
  async export(format: keyof typeof FORMATS, query: ExampleQuery, folder: string): Promise<void> {
    const { label, extension, write } = FORMATS[format];
    const name = `${basename(this.summary.file, extname(this.summary.file))}-comparison.${extension}`;
    const target = await vscode.window.showSaveDialog({
      title: 'Export Comparison',
      defaultUri: vscode.Uri.file(join(folder, name)),
      filters: { [label]: [extension] },
    });
    if (!target) return;
    await vscode.workspace.fs.writeFile(target, Buffer.from(write(this.summary, this.table.matching(query))));
    await vscode.commands.executeCommand('vscode.open', target, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }
}
