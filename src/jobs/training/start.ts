import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Backbone } from '../../models/backbone';
import { DEFAULT_ENCODING, PAPER_ENCODING } from '../../models/encoding';
import type { AdapterShape, InputEncoding } from '../../protocol/adapters';
import { LapaError } from '../../protocol/errors';
import type { JobContext } from '../../protocol/jobs';
import { DEFAULT_BACKBONE } from '../../protocol/models';
import type { RunStart } from '../../protocol/runs';
import type { TrainingRequest } from '../../protocol/training';
import { findAdapter, type FoundAdapter } from '../../workspace/adapters';
import { findParent } from '../../workspace/parent';
import type { Run } from '../../workspace/runs';
import { loadBackbone } from '../loaded';
import { fetchModel } from '../models';

/** What a run begins with. */
export interface Start {
  backbone: Backbone;
  shape: AdapterShape;
  encoding: InputEncoding;
  parent?: FoundAdapter;
}

const DEFAULT_WIDTH = 128;

export async function resolveStart(request: TrainingRequest, context: JobContext, resumed?: Run): Promise<Start> {
  if (resumed?.start) return restoreStart(resumed.start, resumed.parentPath, context);
  const parent = findParent(context, request);
  if (!parent) {
    const { width, perLayer, trains, paperEncoding } = request;
    return {
      backbone: await loadBackbone(request.backbone ?? DEFAULT_BACKBONE, undefined, context),
      shape: { width: width ?? DEFAULT_WIDTH, perLayer: perLayer ?? 1, trains: trains ?? 'adapter' },
      encoding: paperEncoding ? PAPER_ENCODING : DEFAULT_ENCODING,
    };
  }

  const { name, commit } = parent.metadata.backbone;
  const wanted = request.backbone ?? name;
  if (wanted !== name && !(await isCopyOf(wanted, commit, context))) {
    const message = `The adapter ${parent.name} was trained on ${name}, so it cannot be used with ${wanted}.`;
    throw new LapaError('adapter', message);
  }
  const backbone = await loadBackbone(wanted, commit, context);
  return { backbone, shape: parent.metadata.shape, encoding: parent.metadata.encoding, parent };
}

/** A start as its run and its adapter record it. */
export function storedStart({ backbone, shape, encoding, parent }: Start, workspace: string): RunStart {
  const name = portableName(backbone.name, workspace);
  return { backbone: { name, commit: backbone.commit }, shape, encoding, parent: parent?.name };
}

async function restoreStart(stored: RunStart, parentPath: string, context: JobContext): Promise<Start> {
  const { backbone, shape, encoding, parent: name } = stored;
  const parent = name === undefined ? undefined : { ...findAdapter(context, parentPath), name };
  return { backbone: await loadBackbone(backbone.name, backbone.commit, context), shape, encoding, parent };
}

/** A model folder inside the workspace moves with it, to another machine or system too. */
function portableName(name: string, workspace: string): string {
  if (!isAbsolute(name)) return name;
  const inside = relative(workspace, name);
  const parts = inside.split(sep);
  return isAbsolute(inside) || parts[0] === '..' ? name : ['.', ...parts].join('/');
}

/** A folder can be spelled in many ways. A hub model is not fetched only to be refused. */
async function isCopyOf(backbone: string, commit: string, context: JobContext): Promise<boolean> {
  return existsSync(resolve(context.workspace, backbone)) && (await fetchModel(backbone, context)).commit === commit;
}
