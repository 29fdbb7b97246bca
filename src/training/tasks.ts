import type { Random } from '../pairs/random';
import type { PairRecord, Pair } from '../protocol/pairs';

/** What a learner adapts to, and what it is then tested on. */
export interface Task<Item = Pair> {
  support: Item[];
  query: Item[];
}

/** Records that share a style, from which tasks are drawn. */
export type Family = PairRecord[];

export interface Families {
  train: Family[];
  valid: Family[];
}

/** One family for each domain of each file. Domains too small for a task are pooled with the others of their file. */
export function familiesOf(files: PairRecord[][], smallest: number): Family[] {
  return files.flatMap((records) => {
    const domains = new Map<string | undefined, Family>();
    for (const record of records) {
      if (!domains.has(record.domain)) domains.set(record.domain, []);
      domains.get(record.domain)!.push(record);
    }
    const all = [...domains.values()];
    const pooled = all.filter((family) => family.length < smallest).flat();
    return [...all, pooled].filter((family) => family.length >= smallest);
  });
}

/** No record is in both sets. A family too small for them gives the query set the same share of what it has. */
export function drawTask(family: Family, supportSize: number, querySize: number, random: Random): Task {
  const wanted = supportSize + querySize;
  const chosen = new Set<PairRecord>();
  while (chosen.size < Math.min(wanted, family.length)) chosen.add(random.pick(family));
  const pairs = [...chosen].map(({ source, targets }) => ({ source, target: random.pick(targets) }));
  const queries = Math.max(1, Math.floor((pairs.length * querySize) / wanted));
  return { support: pairs.slice(queries), query: pairs.slice(0, queries) };
}
