// The encoder and the decoder, with the inputs and outputs that Transformers.js expects of each.
import { ELEMENT_TYPES, OnnxWriter } from '../../engines/onnx/writer';
import { add, concat, input, literal, mul } from '../../graph/ops';
import { fixedDim, type Dim, type Tensor } from '../../graph/tensor';
import type { Architecture } from '../../models/architecture';
import { visibleCells, type KeyValues } from '../../models/layers';
import { HIDDEN, memoryMaskInput, type Side, sideInputs } from '../../models/packing';
import type { Parameters } from '../../models/parameters';
import { PaddedInputs } from './padded';
import { lowerPortably, WEB_VERSIONS, type Contents } from './portable';

export interface Model extends Contents {
  architecture: Architecture;
  parameters: Parameters;
  /** Of the encoder's output. */
  width: number;
}

const SOURCES: Dim[] = ['sentences', 'source.length'];

export function encoderModel(model: Model): Uint8Array {
  const { architecture, parameters, width } = model;
  const writer = new OnnxWriter();
  const padded = new PaddedInputs(writer, architecture.heads);
  const source = sideInputs('source', architecture.heads);
  const [ids, attentionMask] = ['input_ids', 'attention_mask'].map((name) => writer.input(name, 'int64', SOURCES));
  const { sentences, length } = padded.side(source, ids, { attentionMask });
  const [rows] = lowerPortably([architecture.encode(parameters, source)], writer, padded.substitutes, model);
  writer.outputAs('last_hidden_state', padded.reshaped(rows, sentences, length, width), 'float32', [...SOURCES, width]);
  return writer.finish(WEB_VERSIONS);
}

/**
 * One graph serves the first step and the later ones, with no branch: it computes keys and values only for the source
 * tokens that the cache lacks, which is all of them at first and none afterwards.
 */
export function decoderModel(model: Model): Uint8Array {
  const { architecture, parameters, width } = model;
  const { heads, headDepth, decoderLayers } = architecture;
  const writer = new OnnxWriter();
  const padded = new PaddedInputs(writer, heads);
  const ids = writer.input('input_ids', 'int64', ['sentences', 'target.length']);
  const encoded = writer.input('encoder_hidden_states', 'float32', [...SOURCES, width]);
  const attentionMask = writer.input('encoder_attention_mask', 'int64', SOURCES);
  const pastOf = (stack: string): KeyValues[] =>
    Array.from({ length: decoderLayers }, (_, layer) => {
      const [keys, values] = ['key', 'value'].map((part) =>
        input(`past_key_values.${layer}.${stack}.${part}`, ['sentences', heads, `${stack}.past`, headDepth]),
      );
      return { keys, values };
    });
  const pastLength = (stack: string): string => padded.size(`past_key_values.0.${stack}.key`, 2);

  const unseen = sideInputs('unseen', heads);
  const unseenRows = input('unseen.rows', [unseen.ids.shape[0], width]);
  const rest = writer.node('Slice', [encoded, pastLength('encoder'), padded.size(encoded, 1), writer.integers([1])]);
  const restBatch = padded.batchOf(rest);
  padded.grid(unseen, restBatch);
  padded.substitutes.set(unseenRows, () => padded.rows(rest, restBatch, width));
  const fresh = architecture.remember(parameters, unseenRows, unseen.grid);
  const layers = pastOf('encoder').map(({ keys, values }, layer) => ({
    keys: concat(keys, fresh[layer].keys, 2, 'source.length'),
    values: concat(values, fresh[layer].values, 2, 'source.length'),
  }));
  const mask = memoryMaskInput();
  padded.substitutes.set(mask, () => padded.paddingMask(attentionMask));

  const target = sideInputs('target', heads, 'target.keys');
  const { sentences, length } = padded.side(target, ids, { past: pastLength('decoder') });
  const cache = pastOf('decoder');
  const { logits: predicted, added } = architecture.decode(parameters, target, { layers, mask }, cache);
  const logits = stayingEnded(predicted, target, architecture.endToken, writer, padded);
  const present = [
    ...presentOf(
      'decoder',
      added.map((rows, layer) => visibleCells(rows, target, cache[layer])),
    ),
    ...presentOf('encoder', layers),
  ];

  const [logitRows, ...values] = lowerPortably(
    [logits, ...present.map(([, tensor]) => tensor)],
    writer,
    padded.substitutes,
    model,
  );
  const vocabulary = fixedDim(logits, 1);
  writer.outputAs('logits', padded.reshaped(logitRows, sentences, length, vocabulary), 'float32', [
    'sentences',
    'target.length',
    vocabulary,
  ]);
  present.forEach(([name, { shape }], index) => writer.outputAs(name, values[index], 'float32', shape));
  return writer.finish(WEB_VERSIONS);
}

/**
 * Transformers.js 4 decodes every row of a batch until all end in the same step, and keeps what follows a row's end.
 * So an end token is always followed by another, except at the first position, where it is BART's start.
 */
function stayingEnded(logits: Tensor, target: Side, end: number, writer: OnnxWriter, padded: PaddedInputs): Tensor {
  const { substitutes } = padded;
  const ended = input('target.ended', [logits.shape[0], 1]);
  substitutes.set(ended, () => {
    const isEnd = writer.node('Equal', [substitutes.get(target.ids)!(), writer.integers([end])]);
    const isLater = writer.node('Greater', [substitutes.get(target.positions)!(), writer.integers([0])]);
    const both = writer.node('And', [isEnd, isLater]);
    return padded.reshaped(writer.node('Cast', [both], { to: ELEMENT_TYPES.float32 }), -1, 1);
  });
  const others = new Float32Array(fixedDim(logits, 1)).fill(HIDDEN).with(end, 0);
  return add(logits, mul(ended, literal({ shape: [1, others.length], data: others })));
}

function presentOf(stack: string, layers: KeyValues[]): [name: string, tensor: Tensor][] {
  return layers.flatMap(({ keys, values }, layer): [string, Tensor][] => [
    [`present.${layer}.${stack}.key`, keys],
    [`present.${layer}.${stack}.value`, values],
  ]);
}
