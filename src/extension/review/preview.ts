import * as vscode from 'vscode';
import { wordDiff } from '../../panel/wordDiff';
import type { SentenceResult, Suggestion } from '../../protocol/rewriting';
import type { Snapshot } from '../editing/snapshot';
import { oneLine } from '../text';

/** The editor does not wrap around drawn text, so on a longer wrapped line that text takes the old words' place. */
const ROOMY_LINE_LENGTH = 90;

const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);

const STYLES = {
  current: { borderStyle: 'none none solid', borderWidth: '1px', borderColor: color('focusBorder') },
  removed: {
    backgroundColor: color('diffEditor.removedTextBackground'),
    textDecoration: 'line-through',
    opacity: '0.75',
  },
  hidden: { letterSpacing: '-1ch', opacity: '0' },
  added: {
    after: {
      backgroundColor: color('diffEditor.insertedTextBackground'),
      color: color('editor.foreground'),
      // High-contrast themes have a border in place of a background.
      border: '1px dashed transparent',
      borderColor: color('diffEditor.insertedTextBorder'),
      margin: '0 -1px',
    },
  },
  unchanged: { borderStyle: 'none none dotted', borderWidth: '2px', borderColor: color('editorHint.foreground') },
} satisfies Record<string, vscode.DecorationRenderOptions>;

type Style = keyof typeof STYLES;
type Marks = Record<Style, vscode.DecorationOptions[]>;

export interface PreviewedSentence {
  sentence: SentenceResult;
  suggestion?: Suggestion | null;
  current: boolean;
}

/** Draws suggestions over a document as word diffs, without changing it. */
export class Preview implements vscode.Disposable {
  private readonly types = Object.entries(STYLES).map(
    ([style, options]) => [style as Style, vscode.window.createTextEditorDecorationType(options)] as const,
  );

  constructor(private readonly snapshot: Snapshot) {}

  draw(sentences: PreviewedSentence[]): void {
    const marks: Marks = { current: [], removed: [], hidden: [], added: [], unchanged: [] };
    for (const { sentence, suggestion, current } of sentences) {
      const range = this.snapshot.locate(sentence);
      if (!range) continue;
      if (current) marks.current.push({ range });
      if (suggestion) this.markDiff(marks, range, sentence.source, suggestion.text);
      else if (sentence.skipped)
        marks.unchanged.push({ range, hoverMessage: new vscode.MarkdownString().appendText(sentence.skipped) });
    }
    for (const editor of this.editors())
      for (const [style, type] of this.types) editor.setDecorations(type, marks[style]);
  }

  /** The middle of the editor is clear of the picker. */
  reveal(sentence: SentenceResult): void {
    const range = this.snapshot.locate(sentence);
    if (range) this.editors()[0]?.revealRange(range, vscode.TextEditorRevealType.InCenter);
  }

  dispose(): void {
    for (const [, type] of this.types) type.dispose();
  }

  private markDiff(marks: Marks, sentence: vscode.Range, source: string, suggestion: string): void {
    const { document } = this.snapshot;
    const wraps = vscode.workspace.getConfiguration('editor', document).get('wordWrap') !== 'off';
    const cramped = wraps && document.lineAt(sentence.start).text.length > ROOMY_LINE_LENGTH;
    let offset = document.offsetAt(sentence.start);
    for (const piece of wordDiff(source, suggestion)) {
      const start = document.positionAt(offset);
      offset += 'same' in piece ? piece.same.length : piece.removed.length;
      // A line break that only moved is no change to the wording.
      if ('same' in piece || oneLine(piece.removed) === oneLine(piece.added)) continue;
      const end = document.positionAt(offset);
      const contentText = oneLine(piece.added).replaceAll(' ', '\u00a0');
      if (piece.removed)
        marks[cramped && contentText.trim() ? 'hidden' : 'removed'].push({ range: new vscode.Range(start, end) });
      if (contentText)
        marks.added.push({ range: new vscode.Range(end, end), renderOptions: { after: { contentText } } });
    }
  }

  private editors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => document === this.snapshot.document);
  }
}
