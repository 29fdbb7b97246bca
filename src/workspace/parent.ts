import { DEFAULT_ADAPTER } from '../protocol/adapters';
import { LapaError } from '../protocol/errors';
import type { TrainingRequest } from '../protocol/training';
import { findAdapter, findShipped, type FoundAdapter, type Where } from './adapters';

/** The adapter that a new run starts from. The host needs it too, to know what the run would download. */
export function findParent(where: Where, request: TrainingRequest): FoundAdapter | undefined {
  const { from, backbone, width, perLayer, trains, paperEncoding } = request;
  const shaped = (width ?? perLayer ?? trains) !== undefined || paperEncoding === true;
  if (from === 'none' || (from === undefined && shaped)) return undefined;
  if (from === undefined) {
    const start = findShipped(where, DEFAULT_ADAPTER);
    return backbone === undefined || backbone === start?.metadata.backbone.name ? start : undefined;
  }
  const parent = findAdapter(where, from);
  if (!shaped) return parent;
  throw new LapaError('usage', `The shape and encoding come from ${parent.name}. To set them, start from none.`);
}
