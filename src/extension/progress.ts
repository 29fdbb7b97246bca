import * as vscode from 'vscode';
import { count } from '../protocol/format';
import type { JobEvent } from '../protocol/jobs';
import { formatBytes } from '../disk/files';
import type { JobOptions } from './services';
import { asText } from './text';

type ProgressEvent = Extract<JobEvent, { type: 'progress' }>;

export function describeProgress({ stage, done, total, unit }: ProgressEvent): string {
  const amount = unit === 'bytes' ? formatBytes : count;
  return asText(done !== undefined && total ? `${stage}, ${amount(done)} of ${amount(total)}` : stage);
}

export interface ProgressBar extends Required<Pick<JobOptions, 'token' | 'onEvent'>> {
  report(message: string, fraction?: number): void;
}

/** A notification with a bar and a Cancel button. Its `onEvent` follows a job's progress events. */
export async function withProgressBar<T>(title: string, work: (bar: ProgressBar) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: asText(title), cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    let shown = 0;
    function report(message: string, fraction = shown): void {
      // The bar cannot move back.
      const increment = Math.max(0, fraction - shown);
      shown += increment;
      progress.report({ message, increment: increment > 0 ? 100 * increment : undefined });
    }
    function onEvent(event: JobEvent): void {
      if (event.type === 'progress') report(describeProgress(event), event.total && (event.done ?? 0) / event.total);
    }
    return work({ token, report, onEvent });
  });
}
