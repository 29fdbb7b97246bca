import * as vscode from 'vscode';
import type { Services } from './services';

/** Registers `lapa.NAME` for each handler, and shows whatever a handler throws. */
export function registerCommands(
  services: Services,
  handlers: Record<string, (...args: never[]) => unknown>,
): vscode.Disposable {
  const registrations = Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`lapa.${name}`, async (...args: never[]) => {
      try {
        await handler(...args);
      } catch (error) {
        services.showError(error);
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}

export function runCommand(name: string, ...args: unknown[]): Thenable<unknown> {
  return vscode.commands.executeCommand(`lapa.${name}`, ...args);
}

/** Ticks a step of the walkthrough. */
export function reachMilestone(name: 'hasAccepted' | 'hasPairs' | 'hasTrained' | 'hasActivated'): void {
  void vscode.commands.executeCommand('setContext', `lapa.${name}`, true);
}
