import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TARGETS } from '../../scripts/package';
import { neededModels } from '../../src/extension/jobs/neededModels';
import { PLATFORMS, requireSupportedPlatform } from '../../src/extension/jobs/platform';
import { JUDGE_MODEL } from '../../src/protocol/models';
import { findAdapter, refersTo } from '../../src/workspace/adapters';
import { createRun } from '../../src/workspace/runs';
import { newFolder, ROOT } from '../faults/processes';

const JUDGE = { name: JUDGE_MODEL };

function newWorkspace() {
  const where = { workspace: newFolder(), resources: newFolder() };
  const fixture = join(ROOT, 'test/workspace/fixtures/adapter-1-float32.safetensors');
  cpSync(fixture, join(where.workspace, '.lapa/adapters/mine.safetensors'));
  cpSync(fixture, join(where.resources, 'adapters/general.safetensors'));
  return { where, mine: findAdapter(where, 'mine') };
}

test("a job needs its adapter's backbone at the adapter's commit", () => {
  const { where, mine: { metadata: { backbone } } } = newWorkspace();
  expect(neededModels('paraphrase', { adapter: 'mine' }, where)).toEqual([backbone, JUDGE]);
  expect(neededModels('compare', { adapters: ['mine', 'general'], raw: true }, where)).toEqual([backbone]);
  expect(neededModels('fineTune', {}, where)).toEqual([backbone, JUDGE]);
  expect(neededModels('metaTrain', { from: 'mine', backbone: backbone.name }, where)).toEqual([backbone]);
  expect(neededModels('metaTrain', { backbone: 'acme/other' }, where)).toEqual([{ name: 'acme/other' }]);
});

test('resuming needs the models that the run began with', () => {
  const { where, mine: { metadata } } = newWorkspace();
  const run = createRun(where.workspace, { kind: 'fine-tune', name: 'a', request: { from: 'gone' }, start: metadata });
  run.close();
  expect(neededModels('resume', { id: run.id }, where)).toEqual([metadata.backbone, JUDGE]);
});

test('a setting can give an adapter by its name, or by an absolute or a relative path', () => {
  const { where, mine } = newWorkspace();
  const references = ['mine', mine.path, '.lapa/adapters/mine.safetensors', 'general', 'mine.safetensors'];
  expect(references.filter((reference) => refersTo(where, reference, mine))).toEqual(references.slice(0, 3));
});

test('the supported platforms are those that have a package', () => {
  expect(PLATFORMS).toEqual(TARGETS);
  expect(() => requireSupportedPlatform({}, 'win32-arm64')).toThrow('no engine for win32-arm64');
});
