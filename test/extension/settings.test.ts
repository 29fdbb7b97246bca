import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { replaceInSettings } from '../../src/extension/adapters/activate';
import { adapterPath } from '../../src/workspace/adapters';
import { newFolder, ROOT } from '../faults/processes';

/** The values of `lapa.adapter` by level, as `inspect` gives them for the first folder. */
const editor = vi.hoisted(() => ({ values: {}, folders: [] }));

vi.mock('vscode', () => ({
  ConfigurationTarget: { Global: 'globalValue', Workspace: 'workspaceValue', WorkspaceFolder: 'workspaceFolderValue' },
  workspace: {
    isTrusted: true,
    get workspaceFolders() {
      return editor.folders;
    },
    getWorkspaceFolder: () => editor.folders[0],
    getConfiguration: () => ({
      inspect: () => editor.values,
      get: () => editor.values.workspaceFolderValue ?? editor.values.workspaceValue ?? editor.values.globalValue,
      update: async (_key, value, level) => void (editor.values[level] = value),
    }),
  },
}));

function twoFolders() {
  editor.folders = [0, 1].map((index) => ({ index, uri: { scheme: 'file', fsPath: newFolder() } }));
  const services = { environment: ({ fsPath }) => ({ workspace: fsPath, resources: fsPath }) };
  const located = (name, index = 0) =>
    ({ name, path: adapterPath(services.environment(editor.folders[index].uri), name) });
  const replace = (old, next?) =>
    replaceInSettings(services, editor.folders[0].uri, located(old), next && located(next));
  return { located, replace };
}

test('a rename and a delete reach the setting at every level, by name or by path', async () => {
  const { located, replace } = twoFolders();
  editor.values = { globalValue: located('team').path, workspaceValue: 'team', workspaceFolderValue: 'other' };
  await replace('team', 'house');
  expect(editor.values).toEqual({
    globalValue: located('house').path, workspaceValue: 'house', workspaceFolderValue: 'other',
  });
  await replace('house');
  expect(editor.values).toEqual({ workspaceFolderValue: 'other' });
});

test('a shared name that another folder still uses is overridden for this folder alone', async () => {
  const { located, replace } = twoFolders();
  cpSync(join(ROOT, 'test/workspace/fixtures/adapter-1-float32.safetensors'), located('team', 1).path);
  editor.values = { workspaceValue: 'team' };
  await replace('team');
  expect(editor.values).toEqual({ workspaceValue: 'team', workspaceFolderValue: 'general' });
});
