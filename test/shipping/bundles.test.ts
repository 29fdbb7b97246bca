import { expect, test } from 'vitest';
import { build } from '../../esbuild';

async function contentsOf(bundle) {
  const { metafile } = await build(bundle, { metafile: true, write: false });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map(({ path }) => path));
  return [...Object.keys(metafile.inputs), ...imports];
}

const MODEL_CODE = /^src\/(graph|engines|models)\/|onnxruntime|tensorflow|\.node$/;

test.each(['extension', 'panel'])('the %s bundle holds no model code and loads no native code', async (bundle) => {
  const contents = await contentsOf(bundle);
  expect(contents).toContain(`src/${bundle}/main.ts`);
  expect(contents.filter((file) => MODEL_CODE.test(file))).toEqual([]);
});

test.each(['worker', 'cli'])('the %s bundle holds the models and knows no editor', async (bundle) => {
  const contents = await contentsOf(bundle);
  expect(contents).toContain('onnxruntime-node');
  expect(contents).not.toContain('vscode');
});
