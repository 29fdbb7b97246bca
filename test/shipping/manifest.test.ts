import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { MAX_ADAPTER_WIDTH } from '../../src/protocol/adapters';
import { DEVICES, ENGINES, PRECISIONS } from '../../src/protocol/models';
import { STRENGTHS } from '../../src/protocol/rewriting';

const { contributes, capabilities } = manifest;
const settings = Object.assign({}, ...contributes.configuration.map(({ properties }) => properties));

test('a workspace in Restricted Mode can choose no path, endpoint or module', () => {
  const open = Object.entries(settings)
    .filter(([, { type, enum: choices, scope }]) => type === 'string' && !choices && scope !== 'machine')
    .map(([name]) => name);
  expect(open.sort()).toEqual(capabilities.untrustedWorkspaces.restrictedConfigurations.toSorted());
  expect(settings['lapa.engine'].scope).toBe('machine');
});

test('the settings offer the choices that the jobs accept', () => {
  expect(['device', 'engine', 'precision', 'strength'].map((key) => settings[`lapa.${key}`].enum)).toEqual([
    DEVICES,
    ENGINES,
    PRECISIONS,
    ['auto', ...STRENGTHS],
  ]);
});

test('the manual has every setting', () => {
  const manual = readFileSync('docs/settings.md', 'utf8');
  expect(Object.keys(settings).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("the manual has the limit of an adapter's width", () => {
  expect(readFileSync('docs/cli.md', 'utf8')).toContain(`The width is from 1 to ${MAX_ADAPTER_WIDTH},`);
});

test('the code action does not wait for a prose file to be opened', () => {
  expect(manifest.activationEvents).toContain('onStartupFinished');
});

test('every command and picture that the manifest refers to exists', () => {
  const text = JSON.stringify(manifest);
  const commands = contributes.commands.map(({ command }) => command);
  const used = [...text.matchAll(/command"?:"?(lapa\.\w+)/g)].map(([, command]) => command);
  expect(used.filter((command) => !commands.includes(command))).toEqual([]);
  expect(text.match(/media\/[\w./]+/g).filter((file) => !existsSync(file))).toEqual([]);
});
