import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fixedDim, inOrder, sizeOf } from '../../graph/tensor';
import { openBackbone, type Backbone } from '../../models/backbone';
import { summedLoss } from '../../models/loss';
import { sideInputs } from '../../models/packing';
import { Parameters } from '../../models/parameters';
import { LapaError, throwIfCancelled } from '../../protocol/errors';
import type { ExportRequest, ExportResult } from '../../protocol/export';
import type { JobContext } from '../../protocol/jobs';
import { parseJson } from '../../protocol/json';
import { formatBytes, namesIn, writeAtomically } from '../../disk/files';
import type { SafetensorsFile } from '../../weights/safetensors';
import { readAdapterWeights } from '../../workspace/adapterFile';
import { findAdapter, type FoundAdapter } from '../../workspace/adapters';
import { fetchModel } from '../models';
import { decoderModel, encoderModel, type Model } from './graphs';
import { promptOf, textFiles } from './texts';

/** Protocol buffers end at 2 GiB. The whole model is held to this, so that either half fits. */
const MAX_BYTES = 2e9;

export async function exportModel(request: ExportRequest, context: JobContext): Promise<ExportResult> {
  const adapter = findAdapter(context, request.adapter);
  const folder = resolve(context.workspace, request.out);
  refuseForeignFolder(folder);
  const modelFiles = await fetchModel(adapter.metadata.backbone.name, context, adapter.metadata.backbone.commit);
  const backbone = openBackbone(modelFiles);
  const model = modelOf(backbone, adapter);

  const files: ExportResult['files'] = [];
  const write = async (name: string, content: Uint8Array): Promise<void> => {
    await writeAtomically(join(folder, name), [content]);
    files.push({ name, bytes: content.length });
  };
  for (const [name, text] of Object.entries(textFiles(adapter, modelFiles.folder, backbone.architecture))) {
    await write(name, Buffer.from(text));
  }
  for (const quantized of [false, true]) {
    for (const [part, build] of Object.entries({ encoder_model: encoderModel, decoder_model_merged: decoderModel })) {
      const name = `onnx/${part}${quantized ? '_quantized' : ''}.onnx`;
      context.emit({ type: 'progress', stage: `Writing ${name}` });
      await setImmediate();
      throwIfCancelled(context.signal);
      await write(name, build({ ...model, quantized }));
    }
  }
  return { folder, files, prompt: promptOf(adapter) };
}

/** An export has a README.md and a config.json, and must not replace anyone else's. */
function refuseForeignFolder(folder: string): void {
  if (namesIn(folder).every((name) => name.startsWith('.'))) return;
  const path = join(folder, 'config.json');
  const config = existsSync(path)
    ? (parseJson(readFileSync(path, 'utf8')) as { lapa_export?: number } | null)
    : undefined;
  if (!config?.lapa_export)
    throw new LapaError('usage', `${folder} holds other files. Export to a new or empty folder.`);
}

function modelOf({ name, architecture, weights: { file } }: Backbone, adapter: FoundAdapter): Omit<Model, 'quantized'> {
  const { shape } = adapter.metadata;
  const trained = readAdapterWeights(adapter.path);
  const parameters = new Parameters(file, shape);
  const nodes = inOrder([summedLoss(architecture, parameters)]);
  parameters.requireFit(trained, adapter.name);
  const frozenSizes = new Map(
    nodes.flatMap((node) => (node.op === 'frozen' ? [[node.attributes.name, sizeOf(node.shape as number[])]] : [])),
  );
  const bytes =
    4 *
    [...frozenSizes.values(), ...[...trained.values()].map(({ data }) => data.length)].reduce(
      (sum, size) => sum + size,
    );
  if (bytes > MAX_BYTES) {
    throw new LapaError(
      'limit',
      `${name} is ${formatBytes(bytes)} in float32, and an export can be at most ${formatBytes(MAX_BYTES)}.`,
    );
  }

  const width = fixedDim(architecture.encode(parameters, sideInputs('source', architecture.heads)), 1);
  if (shape.trains === 'adapter')
    return { architecture, parameters, width, trained, frozen: (weight) => file.read(weight) };
  // A trained backbone is a checkpoint of its own, so its matrices are frozen and can be quantized like any other's.
  const entries: SafetensorsFile['entries'] = new Map(
    [...trained].map(([weight, { shape, data }]) => [
      weight,
      { dtype: 'F32', shape, offset: 0, bytes: data.byteLength },
    ]),
  );
  return {
    architecture,
    parameters: new Parameters({ ...file, entries }),
    width,
    trained,
    frozen: (weight) => trained.get(weight)!,
  };
}
