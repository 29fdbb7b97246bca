import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { beforeAll, describe, expect, test } from 'vitest';
import { loadEngine, loadParaphraser } from '../../src/jobs/loaded';
import { BackboneObjective } from '../../src/training/objective';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import { findAdapter } from '../../src/workspace/adapters';
import { newWorkspace } from '../experiment/workspace';
import { failureOf, filesUnder, startNode } from '../faults/processes';
import { tinyPairs, writeRandomModel } from '../support/tinyModels';
import { installTransformers } from './transformers/install';

// Of different lengths, so that a batch has padding.
const PAIRS = tinyPairs(200).map((pair, index) => {
  const [source, target] = [pair.source, pair.target].map((text) =>
    text
      .split(' ')
      .slice(index % 4)
      .join(' '),
  );
  return { source, target };
});
const HELD_OUT = PAIRS.splice(0, 6);

let library;
beforeAll(() => void (library = installTransformers()), 900_000);

describe.each([
  ['bart', { perLayer: 2, width: 32, learningRate: 0.01 }],
  ['t5', { width: 32, learningRate: 0.02, dataType: 'int8' }],
  ['bart', { trains: 'backbone', paperEncoding: true, learningRate: 0.005 }],
])('%s trained with %j', (kind, settings) => {
  const workspace = newWorkspace();
  const folder = join(workspace.path, 'web');
  let adapter, paraphraser, prompt, greedy;

  beforeAll(async () => {
    workspace.write('pairs.jsonl', PAIRS);
    const backbone = await writeRandomModel(join(workspace.path, kind), kind);
    const file = { path: 'pairs.jsonl' };
    await workspace.run('fineTune', {
      file,
      name: 'a',
      backbone,
      epochs: 12,
      batchSize: 16,
      assess: false,
      ...settings,
    });
    ({ prompt } = await workspace.run('export', { adapter: 'a', out: 'web' }));
    adapter = findAdapter(workspace.context, 'a');
    paraphraser = await loadParaphraser(adapter, workspace.context);
    const sources = HELD_OUT.map(({ source }) => paraphraser.encoder.source(source, adapter.metadata.style.strength));
    const found = await paraphraser.search(sources.map((source) => ({ source, width: 1, maxTokens: 100 })));
    greedy = found.map(([{ tokens }]) => paraphraser.generator.backbone.tokenizer.decode(tokens));
  });

  async function generated(options) {
    const input = JSON.stringify({ library, folder, options, texts: HELD_OUT.map(({ source }) => prompt + source) });
    const { code, stdout, stderr } = await startNode([join(import.meta.dirname, 'transformers', 'generate.mjs')], {
      input,
    }).ended;
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return JSON.parse(stdout);
  }

  /** The mean loss of the held-out pairs as one padded batch: three tokens at first, and the rest from the cache. */
  async function exportedLoss(suffix, examples) {
    const { heads, headDepth, startToken, endToken } = paraphraser.generator.backbone.architecture;
    const open = (name) =>
      InferenceSession.create(join(folder, 'onnx', `${name}${suffix}.onnx`), { intraOpNumThreads: 1 });
    const [encoder, decoder] = [await open('encoder_model'), await open('decoder_model_merged')];
    const padded = (rows, from = 0, to = Math.max(...rows.map(({ length }) => length))) => {
      const data = rows.flatMap((row) =>
        Array.from({ length: to - from }, (_, index) => BigInt(row[from + index] ?? 0)),
      );
      return new Tensor('int64', data, [rows.length, to - from]);
    };
    const mask = padded(examples.map(({ source }) => source.map(() => 1)));
    const encoded = await encoder.run({
      input_ids: padded(examples.map(({ source }) => source)),
      attention_mask: mask,
    });
    const feeds = { encoder_hidden_states: encoded.last_hidden_state, encoder_attention_mask: mask };
    const cached = decoder.inputNames.filter((name) => name.startsWith('past'));
    for (const name of cached) feeds[name] = new Tensor('float32', [], [examples.length, heads, 0, headDepth]);

    const losses = [];
    for (const [from, to] of [
      [0, 3],
      [3, undefined],
    ]) {
      const ids = padded(
        examples.map(({ target }) => [startToken, ...target]),
        from,
        to,
      );
      const { logits, ...present } = await decoder.run({ ...feeds, input_ids: ids });
      for (const name of cached) feeds[name] = present[name.replace('past_key_values', 'present')];
      const [, length, vocabulary] = logits.dims;
      examples.forEach(({ target }, sentence) =>
        [...target, endToken].slice(from, to).forEach((token, place) => {
          const row = logits.data.subarray((sentence * length + place) * vocabulary).subarray(0, vocabulary);
          const loss = Math.log(row.reduce((sum, logit) => sum + Math.exp(logit), 0)) - row[token];
          // A sentence that has ended stays ended, while the rest of its batch goes on.
          if (from + place === target.length) expect(loss).toBeCloseTo(0, 5);
          else losses.push(loss);
        }),
      );
    }
    return losses.reduce((sum, loss) => sum + loss) / losses.length;
  }

  test("Transformers.js gives LAPA's greedy output, alone and in a padded batch", async () => {
    expect(new Set(greedy).size).toBeGreaterThan(2);
    expect(await generated({ quantized: false })).toEqual({ alone: greedy, batched: greedy });
  });

  test('it loads the int8 files by default, and padding changes nothing there either', async () => {
    const { alone, batched } = await generated({});
    expect(batched).toEqual(alone);
    expect(alone.filter((output, index) => output === greedy[index]).length).toBeGreaterThanOrEqual(greedy.length / 2);
  });

  test("the graphs give LAPA's loss", async () => {
    const examples = HELD_OUT.map((pair) => paraphraser.encoder.example(pair));
    const engine = await loadEngine('training', workspace.context);
    const objective = new BackboneObjective(engine, paraphraser.generator.backbone, adapter.metadata.shape);
    const weights = readAdapterWeights(adapter.path);
    const loss = await objective.loss(
      objective.layout.join((name) => weights.get(name).data),
      examples,
    );
    expect(await exportedLoss('', examples)).toBeCloseTo(loss, 4);
    expect(await exportedLoss('_quantized', examples)).toBeCloseTo(loss, 1);
  });

  test("it replaces an earlier export, but never anyone else's files", async () => {
    const { files } = await workspace.run('export', { adapter: 'a', out: 'web' });
    expect(filesUnder(folder)).toEqual(files.map(({ name }) => name).sort());
    const readme = readFileSync(join(folder, 'README.md'), 'utf8');
    expect(readme).toContain(settings.paperEncoding ? 'cut it to 20 words' : `the prompt \`"${prompt}"\``);
    expect(readme).not.toContain(workspace.path);
    for (const out of ['.', kind]) {
      expect((await failureOf(() => workspace.run('export', { adapter: 'a', out }))).message).toMatch(
        /holds other files/,
      );
    }
    expect((await failureOf(() => workspace.run('export', { adapter: 'a', out: 'pairs.jsonl' }))).code).toBe('disk');
  });
});
