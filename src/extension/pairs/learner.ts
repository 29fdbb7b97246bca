import * as vscode from 'vscode';
import { appendPairs } from '../../pairs/store';
import type { TextRange } from '../../protocol/rewriting';
import { runCommand } from '../commands';
import { Snapshot } from '../editing/snapshot';
import { notify } from '../notifications';
import type { Services } from '../services';
import { oneLine } from '../text';
import { openForReview } from './collect';

const REVIEWS_BEFORE_ASKING = 3;
/** Fine-tuning is offered at this many pairs, and again each time that their number doubles. */
const ENOUGH_PAIRS = 32;

interface Acceptance {
  /** Taken just after the suggestions went in. */
  snapshot: Snapshot;
  rewrites: (TextRange & { source: string })[];
}

/** Turns accepted suggestions into pairs. It waits for a save, so that it learns what the user left standing. */
export class Learner implements vscode.Disposable {
  private unsaved: Acceptance[] = [];
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly services: Services) {
    this.listeners = [
      vscode.workspace.onDidSaveTextDocument((document) => this.record(document).catch(services.showError)),
      vscode.workspace.onDidCloseTextDocument((document) => document.isClosed && this.forget(document)),
    ];
  }

  accepted(document: vscode.TextDocument, rewrites: Acceptance['rewrites']): void {
    if (!vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(document.uri)) return;
    this.unsaved.push({ snapshot: new Snapshot(document), rewrites });
    if (!isEnabled()) this.askOnce();
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, ...this.unsaved.map(({ snapshot }) => snapshot)).dispose();
  }

  private askOnce(): void {
    const state = this.services.context.globalState;
    const reviews = state.get('acceptedReviews', 0) + 1;
    if (reviews > REVIEWS_BEFORE_ASKING) return;
    void state.update('acceptedReviews', reviews);
    if (reviews < REVIEWS_BEFORE_ASKING) return;
    notify(
      'info',
      'May LAPA learn your style from the suggestions you accept? It would keep them in .lapa/accepted.jsonl.',
      {
        'Learn from Use': () => vscode.workspace.getConfiguration('lapa').update('learnFromUse', true, true),
        'No, Thanks': () => undefined,
      },
    );
  }

  private async record(document: vscode.TextDocument): Promise<void> {
    const acceptances = this.unsaved.filter(({ snapshot }) => snapshot.document === document);
    const pairs = acceptances.flatMap(({ snapshot, rewrites }) =>
      rewrites.flatMap((rewrite) => {
        const range = snapshot.follow(rewrite);
        if (!range || range.isEmpty || wasUndone(document, range, rewrite.source)) return [];
        return { source: oneLine(rewrite.source), target: oneLine(document.getText(range)) };
      }),
    );
    this.forget(document);
    if (pairs.length === 0 || !isEnabled()) return;

    const folder = vscode.Uri.file(this.services.environment(document.uri).workspace);
    const file = vscode.Uri.joinPath(folder, '.lapa', 'accepted.jsonl');
    const { added, total } = await appendPairs(file.fsPath, pairs);
    const doublings = (count: number): number => Math.floor(Math.log2(count / ENOUGH_PAIRS));
    if (total < ENOUGH_PAIRS || doublings(total) === doublings(total - added)) return;
    notify('info', `You have accepted ${total} suggestions here, which is enough to fine-tune an adapter.`, {
      'Fine-Tune': () => runCommand('fineTune', file),
      'Review Pairs': () => openForReview(file),
    });
  }

  private forget(document: vscode.TextDocument): void {
    for (const { snapshot } of this.unsaved) if (snapshot.document === document) snapshot.dispose();
    this.unsaved = this.unsaved.filter(({ snapshot }) => snapshot.document !== document);
  }
}

function isEnabled(): boolean {
  return vscode.workspace.getConfiguration('lapa').get('learnFromUse') === true;
}

/** An undo can put words back at the range's edge, and so outside it: look for the source around the range. */
function wasUndone(document: vscode.TextDocument, range: vscode.Range, source: string): boolean {
  const start = document.positionAt(document.offsetAt(range.end) - source.length);
  const end = document.positionAt(document.offsetAt(range.start) + source.length);
  return start.isBeforeOrEqual(range.start) && document.getText(new vscode.Range(start, end)).includes(source);
}
