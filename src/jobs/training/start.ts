import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Backbone } from '../../models/backbone';
import { DEFAULT_ENCODING, PAPER_ENCODING } from '../../models/encoding';
import { DEFAULT_ADAPTER, type AdapterShape, type InputEncoding } from '../../protocol/adapters';
import { LapaError } from '../../protocol/errors';
import type { JobContext } from '../../protocol/jobs';
import { DEFAULT_BACKBONE } from '../../protocol/models';
import type { TrainingRequest } from '../../protocol/training';
import { findAdapter, listAdapters, type FoundAdapter } from '../../workspace/adapters';
import { loadBackbone } from '../loaded';
import { fetchModel } from '../models';
import { requireWhole } from '../options';

/** What a run begins with. */
export interface Start {
  backbone: Backbone;
  shape: AdapterShape;
  encoding: InputEncoding;
  parent?: FoundAdapter;
}

const DEFAULT_WIDTH = 128;
const MAX_WIDTH = 1024;

export async function resolveStart(request: TrainingRequest, context: JobContext): Promise<Start> {
  const { width, perLayer, trains, paperEncoding } = request;
  const shape: AdapterShape = {
    width: requireWhole('The width', width ?? DEFAULT_WIDTH, 1, MAX_WIDTH),
    perLayer: requireWhole('Adapters for each layer', perLayer ?? 1, 1, 2) as 1 | 2,
    trains: trains ?? 'adapter',
  };
  const shaped = (width ?? perLayer ?? trains) !== undefined || paperEncoding === true;
  const parent =
    request.from === undefined ? (shaped ? undefined : shippedStart(request, context)) : named(request.from, context);
  if (!parent) {
    const backbone = await loadBackbone(request.backbone ?? DEFAULT_BACKBONE, undefined, context);
    return { backbone, shape, encoding: paperEncoding ? PAPER_ENCODING : DEFAULT_ENCODING };
  }

  if (shaped)
    throw new LapaError('usage', `The shape and encoding come from ${parent.name}. To set them, start from none.`);
  const { name, commit } = parent.metadata.backbone;
  if (
    request.backbone !== undefined &&
    request.backbone !== name &&
    !(await isCopyOf(request.backbone, commit, context))
  ) {
    throw new LapaError(
      'adapter',
      `The adapter ${parent.name} was trained on ${name}, so it cannot be used with ${request.backbone}.`,
    );
  }
  const backbone = await loadBackbone(request.backbone ?? name, commit, context);
  return { backbone, shape: parent.metadata.shape, encoding: parent.metadata.encoding, parent };
}

function named(from: string, context: JobContext): FoundAdapter | undefined {
  return from === 'none' ? undefined : findAdapter(context, from);
}

/** Looked up beside no workspace, since an adapter of the user's may have taken the name. */
function shippedStart({ backbone }: TrainingRequest, { resources }: JobContext): FoundAdapter | undefined {
  const shipped = { workspace: resources, resources };
  const name = ['start', DEFAULT_ADAPTER].find((wanted) =>
    listAdapters(shipped).some((entry) => entry.name === wanted),
  );
  const start = name === undefined ? undefined : findAdapter(shipped, name);
  return backbone === undefined || backbone === start?.metadata.backbone.name ? start : undefined;
}

/** A folder can be spelled in many ways. A hub model is not fetched only to be refused. */
async function isCopyOf(backbone: string, commit: string, context: JobContext): Promise<boolean> {
  return existsSync(resolve(context.workspace, backbone)) && (await fetchModel(backbone, context)).commit === commit;
}
