import * as vscode from 'vscode';
import { LapaError } from '../../protocol/errors';
import { plural } from '../../protocol/format';
import { reachMilestone, registerCommands } from '../commands';
import { Snapshot } from '../editing/snapshot';
import { notify } from '../notifications';
import type { Learner } from '../pairs/learner';
import type { Services } from '../services';
import { ReviewPicker } from './picker';
import { type Entry, Search } from './search';

const MESSAGE_MS = 8000;

export function registerReview(services: Services, learner: Learner): vscode.Disposable {
  const kind = vscode.CodeActionKind.RefactorRewrite;
  const action = new vscode.CodeAction('Paraphrase with LAPA', kind.append('paraphrase'));
  action.command = { command: 'lapa.paraphraseSelection', title: action.title };
  const provider: vscode.CodeActionProvider = {
    // Unasked, it would put a light bulb on every line and on every selection of code.
    provideCodeActions: (document, range, { triggerKind }) =>
      triggerKind === vscode.CodeActionTriggerKind.Invoke || (!range.isEmpty && isProse(services, document))
        ? [action]
        : [],
  };
  return vscode.Disposable.from(
    registerCommands(services, { paraphraseSelection: () => paraphraseSelection(services, learner) }),
    vscode.languages.registerCodeActionsProvider('*', provider, { providedCodeActionKinds: [kind] }),
  );
}

/** The languages that activate the extension at once. Any other waits until the editor has started. */
function isProse({ context }: Services, { languageId }: vscode.TextDocument): boolean {
  return context.extension.packageJSON.activationEvents.includes(`onLanguage:${languageId}`);
}

async function paraphraseSelection(services: Services, learner: Learner): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new LapaError('usage', 'Open a document, and select a sentence or put the cursor in one.');
  const { document, selection } = editor;
  const snapshot = new Snapshot(document);
  try {
    const search = new Search(services, document.uri, {
      ...services.preferences(document),
      text: snapshot.text,
      language: document.languageId,
      selection: { start: document.offsetAt(selection.start), end: document.offsetAt(selection.end) },
    });
    await new ReviewPicker(services, search, snapshot).show();
    if (search.notice) notify('info', search.notice);
    await applyChoices(snapshot, search.entries, learner);
    if (search.failure) throw search.failure;
  } finally {
    snapshot.dispose();
  }
}

async function applyChoices(snapshot: Snapshot, entries: Entry[], learner: Learner): Promise<void> {
  const chosen = entries.flatMap(({ sentence, choice }) => (choice ? [{ ...sentence, text: choice.text }] : []));
  const stale = chosen.filter((replacement) => !snapshot.locate(replacement));
  const current = chosen.filter((replacement) => !stale.includes(replacement));
  if (current.length > 0) {
    const placed = await snapshot.replace(current);
    reachMilestone('hasAccepted');
    learner.accepted(
      snapshot.document,
      placed.map((range, index) => ({ ...range, source: current[index].source })),
    );
    if (entries.length > 1) reportCounts(entries, current.length);
  }
  if (stale.length > 0) {
    const rest = current.length > 0 ? ` The other ${plural(current.length, 'suggestion')} went in.` : '';
    notify('warning', snapshot.refusal().message + rest, {
      'Copy Suggestion': () => vscode.env.clipboard.writeText(stale.map(({ text }) => text).join('\n')),
    });
  }
}

function reportCounts(entries: Entry[], rewritten: number): void {
  const without = entries.filter(({ sentence, searching }) => !searching && sentence.suggestions.length === 0).length;
  const rest = without > 0 ? `; ${without} had no suggestion` : '';
  vscode.window.setStatusBarMessage(`Rewrote ${rewritten} of ${entries.length} sentences${rest}`, MESSAGE_MS);
}
