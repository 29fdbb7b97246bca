import * as vscode from 'vscode';
import type { SentenceResult, Suggestion } from '../../protocol/rewriting';
import type { Snapshot } from '../editing/snapshot';
import { oneLine } from '../text';
import { editsBetween } from './edits';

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
    const base = document.offsetAt(sentence.start);
    for (const { removed, added } of editsBetween(source, suggestion)) {
      const range = new vscode.Range(
        document.positionAt(base + removed.start),
        document.positionAt(base + removed.end),
      );
      let words = suggestion.slice(added.start, added.end);
      if (!range.isEmpty) marks[cramped && words ? 'hidden' : 'removed'].push({ range });
      if (!words) continue;
      // New words bring the spaces that the source does not have around them.
      if (isSpace(suggestion[added.start - 1]) && !isSpace(source[removed.start - 1])) words = ` ${words}`;
      if (isSpace(suggestion[added.end]) && !isSpace(source[removed.end])) words = `${words} `;
      const after = { contentText: oneLine(words).replaceAll(' ', '\u00a0') };
      marks.added.push({ range: new vscode.Range(range.end, range.end), renderOptions: { after } });
    }
  }

  private editors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => document === this.snapshot.document);
  }
}

function isSpace(character = ''): boolean {
  return /\s/.test(character);
}
