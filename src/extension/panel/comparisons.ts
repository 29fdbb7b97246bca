import * as vscode from 'vscode';
import { isCancellation, LapaError, messageOf } from '../../protocol/errors';
import type { PairsFile } from '../../protocol/pairs';
import type { CompareForm, CompareState, Progress } from '../../protocol/panel';
import type { JobOptions, Services } from '../services';
import type { ExampleQuery } from './exampleTable';
import { FileResults } from './fileResults';
import type { Passage } from './passage';
import { loadComparison, saveComparison } from './savedComparison';
import { TextRewrites } from './textRewrites';

interface Work {
  mode: CompareForm['mode'];
  progress: Progress;
  cancellation: vscode.CancellationTokenSource;
}

/** Runs one comparison at a time, and keeps the last of each kind. */
export class Comparisons {
  problem?: string;
  onFile?: FileResults;
  /** Where `onText` came from. Absent for typed text. */
  passage?: Passage;
  private onText?: TextRewrites;
  private applied?: number;
  private work?: Work;

  constructor(
    private readonly services: Services,
    private readonly changed: () => void,
  ) {}

  describe(query: ExampleQuery): Pick<CompareState, 'progress' | 'problem' | 'onText' | 'onFile'> {
    const { onText, work, applied } = this;
    return {
      progress: work?.progress,
      problem: this.problem,
      onText: onText && { source: onText.source, typed: !this.passage, columns: onText.columns(), applied },
      onFile: work?.mode === 'file' ? undefined : this.onFile?.describe(query),
    };
  }

  /** One adapter's failure leaves the other columns to be filled. */
  compareText({ adapters, strength, text: typed }: CompareForm, folder: vscode.Uri, passage?: Passage): Promise<void> {
    const { text, selection } = passage ?? { text: typed, selection: { start: 0, end: typed.length } };
    const { keep, count } = this.services.preferences(passage?.document ?? folder);
    const request = { text, selection, language: passage?.document.languageId, strength, keep, count };
    const { outcomes } = (this.onText = new TextRewrites(adapters, text, selection));
    if (this.passage !== passage) this.passage?.dispose();
    this.passage = passage;
    this.applied = undefined;
    return this.run('text', folder, async (options) => {
      for (const [index, adapter] of adapters.entries()) {
        outcomes[index] = { status: 'working' };
        this.changed();
        try {
          outcomes[index] = {
            status: 'done',
            result: await this.services.runJob('paraphrase', { ...request, adapter }, options),
          };
        } catch (error) {
          if (isCancellation(error))
            return void outcomes.fill({ status: 'done', result: { sentences: [], notice: 'Cancelled.' } }, index);
          outcomes[index] = { status: 'failed', problem: this.report(error) };
        }
      }
    });
  }

  /** If the user is asked for columns, `file` takes the answers. */
  compareFile({ adapters, strength, raw }: CompareForm, folder: vscode.Uri, file: PairsFile): Promise<void> {
    return this.run('file', folder, async (options) => {
      const onColumns = (answered: PairsFile): void => void Object.assign(file, answered);
      const request = { adapters, file, strength, raw };
      const result = await this.services.runJob('compare', request, { ...options, onColumns });
      this.onFile = new FileResults(result);
      await saveComparison(this.savedPath, result);
    });
  }

  async restore(): Promise<void> {
    const saved = await loadComparison(this.savedPath);
    this.onFile ??= saved && new FileResults(saved);
    this.changed();
  }

  cancel(): void {
    this.work?.cancellation.cancel();
    this.work = undefined;
  }

  /** A selection's rewrite takes its place. That of typed text goes to the cursor in `editor`. */
  async apply(column: number, editor: vscode.TextEditor | undefined): Promise<void> {
    const rewrite = this.rewriteIn(column);
    if (!this.onText || rewrite === undefined) return;
    if (this.passage) await this.passage.replace(this.onText.range, rewrite);
    else if (!(await editor?.edit((edit) => edit.replace(editor.selection, rewrite)))) {
      throw new LapaError(
        'usage',
        'Open an editable document beside the panel, and put the cursor where the rewrite should go.',
      );
    }
    this.applied = column;
  }

  async copy(column: number): Promise<void> {
    const rewrite = this.rewriteIn(column);
    if (rewrite === undefined) return;
    await vscode.env.clipboard.writeText(rewrite);
    vscode.window.setStatusBarMessage('Copied the rewrite.', 3000);
  }

  private rewriteIn(column: number): string | undefined {
    return this.onText?.columns()[column]?.rewrite;
  }

  private get savedPath(): string {
    const { storageUri, globalStorageUri } = this.services.context;
    return vscode.Uri.joinPath(storageUri ?? globalStorageUri, 'comparison.json').fsPath;
  }

  private async run(
    mode: Work['mode'],
    resource: vscode.Uri,
    task: (options: JobOptions) => Promise<void>,
  ): Promise<void> {
    this.cancel();
    this.problem = undefined;
    const work: Work = (this.work = {
      mode,
      progress: { stage: 'Comparing' },
      cancellation: new vscode.CancellationTokenSource(),
    });
    this.changed();
    try {
      await task({
        resource,
        token: work.cancellation.token,
        onEvent: (event) => {
          if (event.type !== 'progress') return;
          work.progress = event;
          this.changed();
        },
      });
    } catch (error) {
      if (!isCancellation(error)) this.problem = this.report(error);
    } finally {
      work.cancellation.dispose();
      if (this.work === work) this.work = undefined;
      this.changed();
    }
  }

  private report(error: unknown): string {
    this.services.log.error(error as Error);
    return messageOf(error);
  }
}
