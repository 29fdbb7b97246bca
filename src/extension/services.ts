import type * as vscode from 'vscode';
import type { JobEnvironment, JobEvent, JobName, Jobs } from '../protocol/jobs';
import type { PairsFile } from '../protocol/pairs';
import type { Strength, TextRange } from '../protocol/rewriting';
import type { RunEvent } from '../protocol/runs';

/** What the features of the extension share. A `resource` chooses the workspace folder and its settings. */
export interface Services {
  readonly context: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;

  /** Without a resource: the active editor's folder, else the first folder, else the extension's own storage. */
  environment(resource?: vscode.Uri): JobEnvironment;
  /** Every folder that may hold `.lapa`. */
  workspaces(): vscode.Uri[];
  /** The user's settings for a document or a folder. */
  preferences(scope?: vscode.TextDocument | vscode.Uri): Preferences;

  /**
   * Runs a job in a worker. It asks before a download and shows its progress, and asks which columns to read
   * where a file is ambiguous. Rejects with a `LapaError`, whose code is `cancelled` if the user declined.
   */
  runJob<Name extends JobName>(
    name: Name,
    request: Jobs[Name]['request'],
    options?: JobOptions,
  ): Promise<Jobs[Name]['result']>;

  /** The events of this window's runs. Each is already in the run's log. */
  readonly onRunEvent: vscode.Event<RunUpdate>;
  /** An adapter or a run appeared, went or changed its status, in any process. */
  readonly onDidChangeStorage: vscode.Event<void>;
  /** Stops a run after its current step, whichever process trains it. */
  stopRun(id: string): void;
  /** Resolves when the run ends. It shows its own progress, verdict and errors. */
  resumeRun(id: string, resource?: vscode.Uri): Promise<void>;

  activateAdapter(name: string, resource?: vscode.Uri): Promise<void>;
  /** Logs an error and shows it in one line. A cancellation is passed over. */
  showError(error: unknown): void;
  /** Follows a range while the user goes on editing. */
  trackRange(document: vscode.TextDocument, range: TextRange): TrackedRange;
}

export interface Preferences {
  adapter: string;
  /** Absent when the adapter's own strength applies. */
  strength?: Strength;
  keep: string[];
  count: number;
}

export interface JobOptions {
  resource?: vscode.Uri;
  token?: vscode.CancellationToken;
  onEvent?: (event: JobEvent) => void;
  /** Gets the request's file with the columns that the user chose, to spare them the question next time. */
  onColumns?: (file: PairsFile) => void;
}

export interface RunUpdate {
  /** The folder that holds the run's `.lapa`. */
  workspace: string;
  id: string;
  event: RunEvent;
}

export interface TrackedRange extends vscode.Disposable {
  /** Where the text is now. Undefined once it was edited or its document was closed. */
  current(): vscode.Range | undefined;
  /**
   * Replaces the text in one undo step, and then tracks the new text. Rejects with a `LapaError`, having
   * changed nothing, where `current` is undefined.
   */
  replace(text: string): Promise<void>;
}
