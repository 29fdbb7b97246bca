import { basename, resolve } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULT_ADAPTER } from '../../protocol/adapters';
import type { PairsFile } from '../../protocol/pairs';
import {
  type Bookmark,
  type CompareForm,
  compareMessageSchema,
  type CompareState,
  type HostMessage,
} from '../../protocol/panel';
import { listAdapters, refersTo } from '../../workspace/adapters';
import { choosePairsFiles } from '../pairs/choose';
import { scopeIn } from '../places';
import type { Services } from '../services';
import { Comparisons } from './comparisons';
import type { ExampleQuery } from './exampleTable';
import { Panel } from './panel';
import { Passage } from './passage';

export interface CompareOptions {
  adapters?: string[];
  file?: string;
  /** Compared in place of the editor's selection. */
  text?: string;
  folder?: vscode.Uri;
}

const DEFAULT_ADAPTER_COUNT = 3;

/** The form of Compare Adapters. `Comparisons` runs what it asks for. */
export class ComparePanel extends Panel implements vscode.Disposable {
  private readonly comparisons = new Comparisons(this.services, () => this.redraw());
  private form: CompareForm = { mode: 'text', adapters: [], text: '', raw: false };
  private formRevision = 0;
  private folder!: vscode.Uri;
  private available: CompareState['available'] = [];
  /** With the columns that the user chose, until the file is chosen again. */
  private file?: PairsFile;
  /** The selection that the form's text came from, until the text is edited. */
  private passage?: Passage;
  private query: ExampleQuery = { search: '', order: 'disagreement', page: 0 };
  // While the panel has the focus there is no active editor.
  private lastEditor = vscode.window.activeTextEditor;
  private readonly editorWatch = vscode.window.onDidChangeActiveTextEditor(
    (editor) => (this.lastEditor = editor ?? this.lastEditor),
  );

  constructor(services: Services) {
    super(services, 'Compare Adapters');
  }

  /** Starts at once where the command says what to compare on. */
  async open({ adapters, file, text, folder }: CompareOptions): Promise<void> {
    const editor = file || text ? undefined : vscode.window.activeTextEditor;
    const { workspace } = this.services.environment(folder ?? (file ? vscode.Uri.file(file) : undefined));
    this.enter(workspace, adapters);
    const selected = editor !== undefined && !editor.selection.isEmpty;
    if (selected) this.takeSelection(editor);
    else if (text) this.fill({ mode: 'text', text });
    else if (file) {
      this.file = { path: resolve(workspace, file) };
      this.fill({ mode: 'file' });
    }
    this.reveal(false);
    // A file may take an hour, so it waits for the user to confirm a guess at the adapters.
    if (selected || text || (file && adapters)) void this.compare();
  }

  async restore(tab: vscode.WebviewPanel, { form, folder, file }: Bookmark<'compare'>): Promise<void> {
    this.form = form;
    this.file = file === undefined ? undefined : { path: file };
    this.enter(folder, form.adapters);
    this.adopt(tab);
    await this.comparisons.restore();
  }

  dispose(): void {
    this.editorWatch.dispose();
    this.comparisons.cancel();
  }

  protected whileOpen(): vscode.Disposable {
    return vscode.Disposable.from(
      this.services.onDidChangeStorage(() => this.enter(this.folder.fsPath)),
      { dispose: () => this.comparisons.cancel() },
    );
  }

  protected describe(): HostMessage {
    const { form, formRevision, available, file } = this;
    return {
      state: {
        view: 'compare',
        available,
        form,
        formRevision,
        selectedIn: this.passage?.place,
        file: file && basename(file.path),
        ...this.comparisons.describe(this.query),
      },
      bookmark: { view: 'compare', form, folder: this.folder.fsPath, file: file?.path },
    };
  }

  protected async receive(unchecked: unknown): Promise<void> {
    const message = compareMessageSchema.parse(unchecked);
    switch (message.type) {
      case 'form':
        return this.edit(message.form);
      case 'compare':
        return this.compare();
      case 'cancel':
        return this.comparisons.cancel();
      case 'useSelection':
        return this.compareSelection();
      case 'chooseFile':
        return void (await this.chooseFile());
      case 'apply':
        return this.comparisons.apply(message.column, this.visibleEditor());
      case 'copy':
        return this.comparisons.copy(message.column);
      case 'examples':
        this.query = message;
        return;
      case 'export':
        return this.comparisons.onFile?.export(message.format, this.query, this.folder.fsPath);
    }
  }

  /** Lists a folder's adapters. Those asked for by path join the list. */
  private enter(workspace: string, asked?: string[]): void {
    this.folder = vscode.Uri.file(workspace);
    const where = this.services.environment(this.folder);
    const listed = listAdapters(where);
    const readable = listed.filter(({ problem }) => !problem).map(({ name }) => name);
    const nameOf = (given: string): string => listed.find((each) => refersTo(where, given, each))?.name ?? given;
    const usable = (wanted: string[]): string[] =>
      [...new Set(wanted.map(nameOf))].filter((adapter) => readable.includes(adapter) || isPath(adapter));
    let adapters = usable(asked ?? this.form.adapters);
    if (adapters.length === 0 && !this.isOpen) {
      const active = this.services.preferences(scopeIn(this.folder)).adapter;
      adapters = usable([active, DEFAULT_ADAPTER, ...readable]).slice(0, DEFAULT_ADAPTER_COUNT);
    }
    const paths = adapters.filter(isPath).map((name) => ({ name }));
    this.available = [...listed.map(({ name, problem }) => ({ name, problem })), ...paths];
    if (adapters.join('\n') !== this.form.adapters.join('\n')) this.fill({ adapters });
  }

  private fill(fields: Partial<CompareForm>): void {
    this.edit({ ...this.form, ...fields });
    this.formRevision++;
  }

  private edit(form: CompareForm): void {
    if (form.text !== this.form.text) this.usePassage(undefined);
    if (form.mode !== this.form.mode) this.comparisons.problem = undefined;
    this.form = form;
  }

  private usePassage(passage: Passage | undefined): void {
    // Results that are still shown can still be applied, so their passage is theirs to dispose.
    if (this.passage !== this.comparisons.passage) this.passage?.dispose();
    this.passage = passage;
  }

  private takeSelection(editor: vscode.TextEditor): void {
    this.fill({ mode: 'text', text: editor.document.getText(editor.selection) });
    this.usePassage(new Passage(this.services, editor));
  }

  private async compareSelection(): Promise<void> {
    const editor = this.visibleEditor();
    if (!editor || editor.selection.isEmpty)
      return this.refuse('Select some text in an editor beside this panel first.');
    this.takeSelection(editor);
    await this.compare();
  }

  private async compare(): Promise<void> {
    const { form, folder } = this;
    if (form.adapters.length === 0) return this.refuse('Choose the adapters to compare.');
    if (form.mode === 'text') {
      return form.text.trim()
        ? this.comparisons.compareText(form, folder, this.passage)
        : this.refuse('Type or select some text first.');
    }
    const file = this.file ?? (await this.chooseFile());
    this.query = { ...this.query, page: 0 };
    await this.comparisons.compareFile(form, folder, file);
  }

  private refuse(problem: string): void {
    this.comparisons.problem = problem;
  }

  private async chooseFile(): Promise<PairsFile> {
    const [{ fsPath }] = await choosePairsFiles('Compare Adapters', false);
    this.file = { path: fsPath };
    return this.file;
  }

  private visibleEditor(): vscode.TextEditor | undefined {
    const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn !== undefined);
    return editors.find(({ document }) => document === this.lastEditor?.document) ?? editors[0];
  }
}

function isPath(adapter: string): boolean {
  return basename(adapter) !== adapter || adapter.endsWith('.safetensors');
}
