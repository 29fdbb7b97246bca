import * as vscode from 'vscode';
import { DEFAULT_ADAPTER } from '../protocol/adapters';
import type { RuntimeOptions } from '../protocol/models';
import { STRENGTHS } from '../protocol/rewriting';
import type { FineTuneRequest, MetaTrainRequest } from '../protocol/training';
import type { Preferences } from './services';

/** A worker reads these when it starts, or keeps a model that was loaded with them. */
export const WORKER_SETTINGS = [
  ...['device', 'engine', 'precision', 'threads', 'runtimePath', 'modelCache', 'hubEndpoint'].map(
    (key) => `lapa.${key}`,
  ),
  'http.proxy',
  'http.noProxy',
];

type Scope = vscode.TextDocument | vscode.Uri;

/** A document outside every folder, such as an untitled one, has the first folder's adapters and so its settings. */
export function configuration(
  scope: Scope | undefined = vscode.window.activeTextEditor?.document,
): vscode.WorkspaceConfiguration {
  const document = scope instanceof vscode.Uri ? undefined : scope;
  const own = document?.uri ?? (scope as vscode.Uri | undefined);
  const uri = own && vscode.workspace.getWorkspaceFolder(own) ? own : vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.workspace.getConfiguration('lapa', document ? { uri, languageId: document.languageId } : (uri ?? null));
}

export function preferences(scope?: Scope): Preferences {
  const settings = configuration(scope);
  return {
    adapter: settings.get('adapter') || DEFAULT_ADAPTER,
    strength: STRENGTHS.find((strength) => strength === settings.get('strength')),
    keep: [settings.get('keepTerms')].flat().filter((term): term is string => typeof term === 'string' && term !== ''),
    count: settings.get('suggestions') || 3,
  };
}

export function runtimeOptions(): RuntimeOptions {
  return chosen(vscode.workspace.getConfiguration('lapa'), {
    device: 'device',
    engine: 'engine',
    precision: 'precision',
    threads: 'threads',
    runtimePath: 'runtimePath',
  });
}

const TRAINING_KEYS = { backbone: 'backbone', from: 'training.from', learningRate: 'training.learningRate' };

export function fineTuneSettings(resource: vscode.Uri): Partial<FineTuneRequest> {
  return chosen(configuration(resource), { ...TRAINING_KEYS, epochs: 'training.epochs' });
}

export function metaTrainSettings(resource: vscode.Uri): Partial<MetaTrainRequest> {
  const settings = configuration(resource);
  const order = settings.get('training.secondOrder') ? 2 : 1;
  return { ...chosen(settings, { ...TRAINING_KEYS, steps: 'training.metaSteps' }), order };
}

/** The variables that a worker starts with. A child process does not go through VS Code's own proxy support. */
export function workerVariables(): NodeJS.ProcessEnv {
  const http = vscode.workspace.getConfiguration('http');
  const proxy = http.get<string>('proxy');
  const noProxy = http.get<string[]>('noProxy')?.join(',');
  const hub = { HF_HUB_CACHE: 'modelCache', HF_ENDPOINT: 'hubEndpoint' };
  return {
    ...process.env,
    // The lower-case names win where both are set.
    ...(proxy && { https_proxy: proxy, http_proxy: proxy, HTTPS_PROXY: proxy, HTTP_PROXY: proxy }),
    ...(noProxy && { no_proxy: noProxy, NO_PROXY: noProxy }),
    ...chosen(vscode.workspace.getConfiguration('lapa'), hub),
  };
}

/** Fields from the settings that `keys` names for them. An empty setting leaves the choice to the job. */
function chosen(settings: vscode.WorkspaceConfiguration, keys: Record<string, string>): object {
  const fields = Object.entries(keys).map(([field, key]) => [field, settings.get(key)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== '' && value !== null));
}
