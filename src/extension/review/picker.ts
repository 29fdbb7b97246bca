import * as vscode from 'vscode';
import type { AdapterEntry } from '../../protocol/adapters';
import type { Strength } from '../../protocol/rewriting';
import { listAdapters } from '../../workspace/adapters';
import type { Snapshot } from '../editing/snapshot';
import type { Services } from '../services';
import { Preview } from './preview';
import { adapterRows, type Row, sentenceRows, strengthRows, waitingRow } from './rows';
import type { Entry, Search } from './search';

const CLOSE: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon('close'), tooltip: 'Close (Escape)' };

/** Leads the user through the sentences, and notes each choice in its entry. */
export class ReviewPicker {
  private readonly picker = vscode.window.createQuickPick<Row>();
  private readonly preview: Preview;
  private readonly adapters: AdapterEntry[];
  private index = 0;
  /** `finishing`: the user accepted the rest before all of it was ready. */
  private page: 'sentence' | 'strength' | 'adapter' | 'finishing' = 'sentence';
  private drawn = { rows: '', defaultKey: '' };
  private revealed?: Entry;

  constructor(
    services: Services,
    private readonly search: Search,
    private readonly snapshot: Snapshot,
  ) {
    this.preview = new Preview(snapshot);
    this.adapters = listAdapters(services.environment(search.resource));
  }

  /** Resolves when the picker closes, for whatever reason. */
  async show(): Promise<void> {
    const { picker, search } = this;
    // The user may read or edit elsewhere while suggestions are on their way.
    picker.ignoreFocusOut = true;
    picker.onDidAccept(() => this.accept(picker.selectedItems[0]));
    picker.onDidChangeActive(() => this.drawPreview());
    picker.onDidTriggerButton((button) => (button === CLOSE ? picker.hide() : this.back()));
    const listeners = [
      vscode.window.onDidChangeVisibleTextEditors(() => this.drawPreview()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document === this.snapshot.document && this.draw()),
    ];
    const hidden = new Promise((resolve) => picker.onDidHide(resolve));
    search.onChange = () => this.draw();
    this.draw();
    picker.show();
    search.start();
    await hidden;
    search.stop();
    vscode.Disposable.from(picker, this.preview, ...listeners).dispose();
  }

  private get entry(): Entry | undefined {
    return this.search.entries[this.index];
  }

  private accept(row: Row | undefined): void {
    const { entry, search } = this;
    const action = row?.action;
    switch (action?.type) {
      case 'choose':
        entry!.choice = action.suggestion;
        return this.index + 1 < search.entries.length ? this.turnTo('sentence', this.index + 1) : this.picker.hide();
      case 'acceptRest':
        return this.turnTo('finishing');
      case 'more':
        if (entry && !entry.searching) search.findMore(entry);
        return this.turnTo('sentence');
      case 'open':
        return this.turnTo(action.page);
      case 'change':
        search.change(action.options, entry);
        return this.turnTo('sentence');
    }
  }

  private back(): void {
    this.turnTo('sentence', this.page === 'sentence' ? this.index - 1 : this.index);
  }

  private turnTo(page: typeof this.page, index = this.index): void {
    this.page = page;
    this.index = index;
    this.drawn = { rows: '', defaultKey: '' };
    this.picker.value = '';
    this.draw();
  }

  private draw(): void {
    const { picker, search, page, index, entry } = this;
    if (search.notice || search.failure) return picker.hide();
    const rest = search.entries.slice(index);
    if (page === 'finishing' && rest.every(({ searching }) => !searching)) {
      for (const each of rest) each.choice = bestOf(each);
      return picker.hide();
    }
    const several = search.entries.length > 1;
    const accepted = search.entries.filter(({ choice }) => choice).length;
    const onEscape = accepted > 0 ? `applies the ${accepted} accepted` : 'cancels';
    picker.title = several ? `Paraphrase: Sentence ${index + 1} of ${search.entries.length}` : 'Paraphrase';
    picker.placeholder = {
      sentence: `Arrow keys preview, Enter accepts, Escape ${onEscape}`,
      strength: 'How much should change?',
      adapter: 'Which adapter should rewrite this?',
      finishing: 'The best suggestions go in when all are ready. Escape stops.',
    }[page];
    picker.busy = page === 'finishing' || (entry?.searching ?? true);
    this.drawRows(this.rows(), page !== 'sentence' || index > 0);
    if (entry && entry !== this.revealed) this.preview.reveal((this.revealed = entry).sentence);
    this.drawPreview();
  }

  private rows(): Row[] {
    const { search, entry, adapters } = this;
    const { adapter } = search.request;
    const active = adapters.find(({ name, path }) => name === adapter || path === adapter);
    const strength: Strength | undefined = search.request.strength ?? active?.metadata?.style.strength;
    const rest = search.entries.slice(this.index);
    switch (this.page) {
      case 'strength':
        return strengthRows(strength);
      case 'adapter':
        return adapterRows(adapters, active);
      case 'finishing':
        return [waitingRow(`Rewriting, ${rest.filter(({ searching }) => !searching).length} of ${rest.length} ready`)];
      case 'sentence':
        return sentenceRows({
          entry,
          stage: search.stage,
          edited: entry !== undefined && !this.snapshot.locate(entry.sentence),
          canFindMore: !entry || search.canFindMore(entry),
          sentences: search.entries.length,
          remaining: rest.length,
          strength,
          adapter: active?.name ?? adapter,
        });
    }
  }

  /** Rows are replaced only when they differ, and the one that the user moved to stays active. */
  private drawRows(rows: Row[], canGoBack: boolean): void {
    const { picker, drawn } = this;
    const serialized = JSON.stringify(rows);
    if (serialized === drawn.rows) return;
    const selectable = rows.filter(({ kind }) => kind !== vscode.QuickPickItemKind.Separator);
    const byDefault = selectable.find(({ preferred }) => preferred) ?? selectable[0];
    const activeKey = picker.activeItems[0]?.key;
    const moved = drawn.rows !== '' && activeKey !== drawn.defaultKey;
    if (drawn.rows === '') picker.buttons = canGoBack ? [vscode.QuickInputButtons.Back, CLOSE] : [CLOSE];
    picker.items = rows;
    picker.activeItems = [(moved && selectable.find(({ key }) => key === activeKey)) || byDefault];
    this.drawn = { rows: serialized, defaultKey: byDefault.key };
  }

  private drawPreview(): void {
    const action = this.picker.activeItems[0]?.action;
    const together = this.page === 'finishing' || action?.type === 'acceptRest';
    this.preview.draw(
      this.search.entries.map((entry, index) => {
        const current = index === this.index;
        const pointedAt = current && action?.type === 'choose' ? action.suggestion : entry.choice;
        return {
          sentence: entry.sentence,
          current,
          suggestion: together && index >= this.index ? bestOf(entry) : pointedAt,
        };
      }),
    );
  }
}

/** A choice that the user made before going back stands. */
function bestOf({ choice, sentence }: Entry): Entry['choice'] {
  return choice === undefined ? sentence.suggestions[0] : choice;
}
