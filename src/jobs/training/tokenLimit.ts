import { Encoder } from '../../models/encoding';
import { LapaError } from '../../protocol/errors';
import { plural } from '../../protocol/format';
import type { JobContext } from '../../protocol/jobs';
import type { Pair } from '../../protocol/pairs';
import type { Families, Family } from '../../training/tasks';
import type { Start } from './start';

/** The start and end tokens, and a strength tag. */
const ADDED_TOKENS = 16;
/** Such as `X123` with a space. */
const MARKER_TOKENS = 5;

/** Whether the model can take a pair. Only a pair that is long enough to be in doubt is tokenized. */
export function fitsModel({ backbone: { tokenizer, architecture }, encoding }: Start): (pair: Pair) => boolean {
  const encoder = new Encoder(tokenizer, encoding);
  const room = architecture.maxTokens - Buffer.byteLength(encoding.prompt) - ADDED_TOKENS;
  // A token covers at least a byte, but anything other than plain words may become a marker.
  const mostTokens = (text: string): number =>
    Buffer.byteLength(text) + MARKER_TOKENS * text.replace(/[a-z ]+/g, '').length;
  return (pair) => {
    if (mostTokens(pair.source) <= room && mostTokens(pair.target) <= room) return true;
    const { source, target } = encoder.example(pair);
    return Math.max(source.length, target.length) <= architecture.maxTokens;
  };
}

/**
 * Leaves out the pairs that the model cannot take, and any family that has fewer than `fewest` records left.
 * Training encodes a batch at a time, so it would meet such a pair only hours into a run.
 */
export function withinTokenLimit(families: Families, fewest: number, start: Start, context: JobContext): Families {
  const fits = fitsModel(start);
  const tooLong: string[] = [];
  const fitting = (family: Family): Family =>
    family.flatMap((record) => {
      const { source } = record;
      const targets = record.targets.filter((target) => fits({ source, target }));
      if (targets.length === record.targets.length) return [record];
      for (let left = targets.length; left < record.targets.length; left++) tooLong.push(source);
      return targets.length > 0 ? [{ ...record, targets }] : [];
    });
  const [train, valid] = [families.train, families.valid].map((side) =>
    side.map(fitting).filter(({ length }) => length >= fewest),
  );
  if (tooLong.length === 0) return families;

  const limit = `over the model's limit of ${plural(start.backbone.architecture.maxTokens, 'token')}`;
  const message = `Left out ${plural(tooLong.length, 'pair')} ${limit}. The first starts "${tooLong[0].slice(0, 40)}".`;
  if (train.length === 0 || valid.length === 0) {
    throw new LapaError('no-pairs', `${message} Too few remain to ${train.length === 0 ? 'train' : 'validate'} on.`);
  }
  context.emit({ type: 'log', level: 'warning', message });
  return { train, valid };
}
