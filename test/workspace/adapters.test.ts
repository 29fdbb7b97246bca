import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { writeSafetensors } from '../../src/weights/safetensors';
import { previousVersions } from '../../src/workspace/adapterHistory';
import { adapterNameProblem } from '../../src/workspace/adapterName';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import {
  adapterPath, adaptersFolder, findAdapter, importAdapter, listAdapters, renameAdapter, restoreAdapter, saveAdapter,
} from '../../src/workspace/adapters';
import { failureOf, filesUnder, newFolder } from '../faults/processes';
import { METADATA, sampleWeights } from './sample';

const fixture = (dataType) => join(import.meta.dirname, `fixtures/adapter-1-${dataType}.safetensors`);

let where;
beforeEach(async () => {
  where = { workspace: newFolder(), resources: newFolder() };
  await saveAdapter(join(where.resources, 'adapters/general.safetensors'), sampleWeights(), METADATA);
});

const save = (name, mark) => saveAdapter(adapterPath(where, name), sampleWeights(mark), METADATA);
const markOf = (path) => readAdapterWeights(path).get('down.bias').data[0];

describe('the file', () => {
  test.each(['float32', 'int8'])('format 1 in %s still opens', (dataType) => {
    expect(findAdapter(where, fixture(dataType))).toMatchObject({
      origin: 'file',
      metadata: { ...METADATA, dataType },
    });
    expect(readAdapterWeights(fixture(dataType))).toEqual(sampleWeights());
  });

  test('int8 is within half a step of each row, keeps vectors exact, and is a quarter of the size', async () => {
    const data = Float32Array.from({ length: 64 * 512 }, (_, i) => Math.sin(i) * 10 ** ((i >> 9) / 8 - 6));
    const weights = new Map([
      ['up', { shape: [64, 512], data }],
      ['norm', { shape: [64], data: data.slice(0, 64) }],
    ]);
    const path = adapterPath(where, 'small');
    await saveAdapter(path, weights, { ...METADATA, dataType: 'int8' });
    const loaded = readAdapterWeights(path);
    expect(loaded.get('norm')).toEqual(weights.get('norm'));
    const errors = loaded.get('up').data.map((value, i) => Math.abs(value - data[i]) / 10 ** ((i >> 9) / 8 - 6));
    expect(Math.max(...errors)).toBeLessThan(0.5001 / 127);
    expect(statSync(path).size).toBeLessThan(data.byteLength * 0.27);
  });

  const withMetadata = (lapa) => (path) => writeSafetensors(path, sampleWeights(), { lapa: JSON.stringify(lapa) });
  test.each([
    [/is truncated/, (path) => writeFileSync(path, readFileSync(fixture('int8')).subarray(0, -1))],
    [/is not a safetensors file/, (path) => writeFileSync(path, 'source,target\n')],
    [/is not a LAPA adapter/, (path) => writeSafetensors(path, sampleWeights(), { format: 'pt' })],
    [/newer version of LAPA/, withMetadata({ format: 2 })],
    [/metadata.shape.width is not valid/, withMetadata({ ...METADATA, shape: { ...METADATA.shape, width: 1e9 } })],
    [/its metadata is not valid/, withMetadata(null)],
  ])('one that %s is listed with its problem, and refused', async (message, write) => {
    await save('good');
    await write(adapterPath(where, 'bad'));
    expect(listAdapters(where).map(({ name, problem }) => [name, problem])).toEqual([
      ['bad', expect.stringMatching(message)],
      ['good', undefined],
      ['general', undefined],
    ]);
    expect(await failureOf(() => findAdapter(where, 'bad'))).toMatchObject({
      code: 'adapter',
      message: expect.stringMatching(message),
    });
    await expect(importAdapter(where, adapterPath(where, 'bad'), 'other')).rejects.toThrow(message);
  });

  test.each([NaN, Infinity])('weights with %s replace nothing', async (value) => {
    await save('mine', 1);
    await expect(save('mine', value)).rejects.toMatchObject({ code: 'diverged' });
    expect(markOf(adapterPath(where, 'mine'))).toBe(1);
  });
});

describe('names', () => {
  test('an adapter is found by name or path, and hides a shipped one of its name', async () => {
    expect(findAdapter(where, 'general').origin).toBe('shipped');
    await save('general');
    expect(listAdapters(where)).toMatchObject([{ name: 'general', origin: 'workspace' }]);
    expect(findAdapter(where, '.lapa/adapters/general.safetensors')).toEqual(findAdapter(where, 'general'));
    expect(() => findAdapter(where, 'genral')).toThrow('There is no adapter named "genral". Choose from: general.');
    expect(() => findAdapter(where, 'x/y.safetensors')).toThrow(/y.safetensors does not exist/);
  });

  test.each(['$(alert)', '=1+1', 'house style v1.2', 'Café 日本'])('%s is only a name', async (name) => {
    await save(name);
    expect(findAdapter(where, name.normalize('NFD')).name.normalize()).toBe(name);
  });

  test.each([
    '../x',
    '..',
    'a/b',
    'a\\b',
    '',
    ' ',
    '.hidden',
    'a.',
    'a\nb',
    '<img src=x onerror=alert(1)>',
    '[a](command:x)',
    'NUL',
    'none',
    'copy',
    'a.safetensors',
    'x'.repeat(61),
  ])('%j is refused', async (name) => {
    expect(await failureOf(() => adapterPath(where, name))).toMatchObject({ code: 'usage' });
  });

  test('no valid name leaves the folder', () => {
    const name = fc.string({ unit: fc.constantFrom('.', '/', '\\', ':', ' ', '~', 'a'), maxLength: 6 });
    fc.assert(
      fc.property(
        name.filter((text) => !adapterNameProblem(text)),
        (text) => {
          expect(dirname(adapterPath(where, text))).toBe(adaptersFolder(where.workspace));
        },
      ),
      { seed: 3 },
    );
  });
});

describe('losing nothing', () => {
  test('a replaced adapter can be restored, and git sees only the current one', async () => {
    await save('mine', 1);
    await expect(restoreAdapter(where, 'mine')).rejects.toThrow(/no earlier version/);
    await save('mine', 2);
    expect(markOf((await restoreAdapter(where, 'mine')).path)).toBe(1);
    expect(markOf((await restoreAdapter(where, 'mine')).path)).toBe(2);
    const git = (...args) => execFileSync('git', args, { cwd: where.workspace, encoding: 'utf8' });
    git('init', '-q');
    expect(git('status', '--porcelain', '-uall')).toBe('?? .lapa/adapters/mine.safetensors\n');
  });

  test('saves at the same moment all survive', async () => {
    await Promise.all([1, 2, 3, 4].map((mark) => save('mine', mark)));
    const path = adapterPath(where, 'mine');
    expect([path, ...previousVersions(path)].map(markOf).sort()).toEqual([1, 2, 3, 4]);
  });

  test('the last five versions are kept', async () => {
    for (let mark = 1; mark <= 12; mark++) await save('mine', mark);
    expect(previousVersions(adapterPath(where, 'mine')).map(markOf)).toEqual([11, 10, 9, 8, 7]);
  });

  test('renaming takes the history along, and replaces nothing', async () => {
    for (const [name, mark] of [
      ['a', 1],
      ['a', 2],
      ['b', 3],
    ])
      await save(name, mark);
    await expect(renameAdapter(where, 'a', 'B')).rejects.toThrow(/already has an adapter named "b"/);
    await expect(renameAdapter(where, 'general', 'c')).rejects.toThrow(/Only the workspace's/);
    const path = await renameAdapter(where, 'a', 'c');
    expect([path, ...previousVersions(path)].map(markOf)).toEqual([2, 1]);
    expect(listAdapters(where).map(({ name }) => name)).toEqual(['b', 'c', 'general']);
  });

  test('importing copies, and replaces nothing', async () => {
    const { path } = await importAdapter(where, fixture('int8'));
    await expect(importAdapter(where, fixture('float32'), 'adapter-1-int8')).rejects.toThrow(/already has/);
    expect(readFileSync(path)).toEqual(readFileSync(fixture('int8')));
    expect(filesUnder(where.workspace)).toEqual(['.lapa/adapters/adapter-1-int8.safetensors']);
  });
});
