import * as vscode from 'vscode';
import { LapaError } from '../../protocol/errors';
import type { TextRange } from '../../protocol/rewriting';
import type { TrackedRange } from '../services';
import { follow, type TextChange } from './follow';

export interface Replacement extends TextRange {
  text: string;
}

/** A document's text at one moment. Its ranges can be found again, and replaced, after later edits. */
export class Snapshot implements vscode.Disposable {
  readonly text: string;
  private readonly changes: TextChange[] = [];
  private readonly listener: vscode.Disposable;

  constructor(readonly document: vscode.TextDocument) {
    this.text = document.getText();
    this.listener = vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === document) for (const change of event.contentChanges) this.changes.push(change);
    });
  }

  /** Where a range of the snapshot is now, whatever was typed inside it. */
  follow(range: TextRange): vscode.Range | undefined {
    const { document } = this;
    const now = document.isClosed ? undefined : follow(range, this.changes);
    return now && new vscode.Range(document.positionAt(now.start), document.positionAt(now.end));
  }

  /** Where a range of the snapshot is now, provided that its text is still the same. */
  locate(range: TextRange): vscode.Range | undefined {
    const now = this.follow(range);
    return now && this.document.getText(now) === this.text.slice(range.start, range.end) ? now : undefined;
  }

  /** Makes all the replacements, given in order, in one undo step, or none. Returns where the new texts lie. */
  async replace(replacements: Replacement[]): Promise<TextRange[]> {
    const edit = new vscode.WorkspaceEdit();
    let growth = 0;
    const placed = replacements.map((replacement) => {
      const range = this.locate(replacement);
      if (!range) throw this.refusal();
      edit.replace(this.document.uri, range, replacement.text);
      const start = this.document.offsetAt(range.start) + growth;
      growth += replacement.text.length - (replacement.end - replacement.start);
      return { start, end: start + replacement.text.length };
    });
    if (await vscode.workspace.applyEdit(edit)) return placed;
    throw new LapaError('usage', 'The editor refused the change. The document may be read-only.');
  }

  refusal(): LapaError {
    const cause = this.document.isClosed ? 'The document was closed' : 'The text was edited meanwhile';
    return new LapaError('usage', `${cause}, so LAPA did not replace it.`);
  }

  dispose(): void {
    this.listener.dispose();
  }
}

export function trackRange(document: vscode.TextDocument, range: TextRange): TrackedRange {
  let snapshot = new Snapshot(document);
  return {
    current: () => snapshot.locate(range),
    async replace(text) {
      [range] = await snapshot.replace([{ ...range, text }]);
      snapshot.dispose();
      snapshot = new Snapshot(document);
    },
    dispose: () => snapshot.dispose(),
  };
}
