import * as vscode from 'vscode';
import { isCancellation, LapaError, messageOf } from '../protocol/errors';
import { asText } from './text';

type Actions = Record<string, () => unknown>;

const ONE_LINE_LENGTH = 50;

const show = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Shows a message with a button for each action. Nothing waits for it, since it may never be answered. */
export function notify(level: keyof typeof show, message: string, actions: Actions = {}): void {
  const labels = Object.keys(actions);
  // Without a button, a notification is cut off after one line.
  if (labels.length === 0 && message.length > ONE_LINE_LENGTH) labels.push('OK');
  void show[level](asText(message), {}, ...labels).then((chosen) => chosen && actions[chosen]?.());
}

/** Asks in a dialog, and throws `cancelled` unless the user agrees. */
export async function confirm(level: keyof typeof show, message: string, detail: string, yes: string): Promise<void> {
  answered(await show[level](asText(message), { modal: true, detail: asText(detail) }, yes));
}

/** The answer of a picker or dialog. Dismissing it ends the command quietly. */
export function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new LapaError('cancelled', 'Cancelled.');
  return answer;
}

export function showError(log: vscode.LogOutputChannel, error: unknown, actions: Actions = {}): void {
  if (isCancellation(error)) return;
  const expected = error instanceof LapaError;
  log.error(expected ? error.message : (error as Error));
  const message = expected ? error.message : `LAPA failed unexpectedly: ${messageOf(error)}`;
  const logHelps = !expected || ['engine', 'download', 'diverged'].includes(error.code);
  notify('error', message, logHelps ? { ...actions, 'Show Log': () => log.show() } : actions);
}
