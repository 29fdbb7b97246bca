import type { PairRecord } from '../protocol/pairs';
import { Random } from './random';
import { bareText } from './text';

/**
 * Holds out up to `validCount` records, keeping file order on both sides. Records with the same source go to the same
 * side, and training always keeps some, so `valid` is empty when every record has the same source.
 */
export function splitRecords(
  records: PairRecord[],
  validCount: number,
  seed: number,
): { train: PairRecord[]; valid: PairRecord[] } {
  const sources = records.map((record) => bareText(record.source));
  const sizes = new Map<string, number>();
  for (const source of sources) sizes.set(source, (sizes.get(source) ?? 0) + 1);

  const candidates = new Random(seed).shuffled([...sizes.keys()]).slice(1);
  const held = new Set<string>();
  let room = validCount;
  for (const source of candidates) {
    const size = sizes.get(source)!;
    if (size > room) continue;
    held.add(source);
    room -= size;
  }
  // Where every source has more records than were asked for, too many is better than none.
  if (held.size === 0 && validCount > 0 && candidates.length > 0) held.add(candidates[0]);

  return {
    train: records.filter((_, index) => !held.has(sources[index])),
    valid: records.filter((_, index) => held.has(sources[index])),
  };
}

/** The records whose source, ignoring case and punctuation, is not a source of `others`. */
export function withoutSources(records: PairRecord[], others: PairRecord[]): PairRecord[] {
  const taken = new Set(others.map((record) => bareText(record.source)));
  return records.filter((record) => !taken.has(bareText(record.source)));
}
