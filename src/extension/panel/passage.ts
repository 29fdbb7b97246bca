import { basename } from 'node:path';
import * as vscode from 'vscode';
import { LapaError } from '../../protocol/errors';
import type { TextRange } from '../../protocol/rewriting';
import type { Services, TrackedRange } from '../services';
import { union } from './textRewrites';

/** A selection, with its document as it was then. One rewrite after another can take its place. */
export class Passage implements vscode.Disposable {
  readonly document: vscode.TextDocument;
  readonly text: string;
  readonly selection: TextRange;
  /** Such as `guide.md, line 12`. */
  readonly place: string;
  /** The part of `text` whose present form `tracked` follows. */
  private covered: TextRange;
  private tracked: TrackedRange;
  /** Where `covered` lay in the document as it was before each rewrite, for an undo brings those texts back. */
  private readonly undone = new Map<string, TextRange>();

  constructor(
    private readonly services: Services,
    { document, selection }: vscode.TextEditor,
  ) {
    this.document = document;
    this.text = document.getText();
    this.selection = this.covered = offsetsOf(document, selection);
    this.place = `${basename(document.fileName)}, line ${selection.start.line + 1}`;
    this.tracked = services.trackRange(document, this.covered);
  }

  /** Puts `rewrite` where `range` of the original text was. */
  async replace(range: TextRange, rewrite: string): Promise<void> {
    this.cover(union(this.covered, range));
    await this.tracked.replace(
      this.text.slice(this.covered.start, range.start) + rewrite + this.text.slice(range.end, this.covered.end),
    );
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document === this.document);
    const replaced = this.tracked.current();
    if (replaced) editor?.revealRange(replaced, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    this.tracked.dispose();
  }

  private cover(wider: TextRange): void {
    const present = this.locate(wider);
    if (!present)
      throw new LapaError('usage', `The text in ${this.place} has changed or was closed. Select it and compare again.`);
    this.tracked.dispose();
    this.tracked = this.services.trackRange(this.document, present);
    if (wider.start !== this.covered.start || wider.end !== this.covered.end) this.undone.clear();
    this.undone.set(this.document.getText(), present);
    this.covered = wider;
  }

  /** Where a range around the covered one now is, if the user has not edited it. */
  private locate(wider: TextRange): TextRange | undefined {
    if (this.document.isClosed) return undefined;
    const now = this.document.getText();
    const tracked = this.tracked.current();
    const current = this.undone.get(now) ?? (tracked && offsetsOf(this.document, tracked));
    if (!current) return undefined;
    const [before, after] = [
      this.text.slice(wider.start, this.covered.start),
      this.text.slice(this.covered.end, wider.end),
    ];
    const { start, end } = current;
    const intact = now.endsWith(before, start) && now.startsWith(after, end);
    return intact ? { start: start - before.length, end: end + after.length } : undefined;
  }
}

function offsetsOf(document: vscode.TextDocument, { start, end }: vscode.Range): TextRange {
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}
