import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Random } from '../../pairs/random';
import { withoutSources } from '../../pairs/split';
import { LapaError } from '../../protocol/errors';
import type { JobContext } from '../../protocol/jobs';
import type { PairRecord } from '../../protocol/pairs';
import { loadPairs } from '../pairs';
import type { SpecFile } from './specFile';
import { keyOf } from './store';

type Split = 'train' | 'valid' | 'test';

/** Some records of a corpus, and a key that changes when they do. */
export interface Sample {
  records: PairRecord[];
  pairs: number;
  key: string;
}

/** A spec's corpora. A file is read when it is first needed, so a job needs only those of its own arm. */
export class Corpora {
  private readonly files = new Map<string, PairRecord[]>();
  private readonly samples = new Map<string, Sample>();

  constructor(
    private readonly specFile: SpecFile,
    private readonly root: string,
    private readonly context: JobContext,
  ) {}

  /** The first pairs, or with a seed a random draw. */
  async pairs(corpus: string, split: Split, count: number | undefined, seed?: number): Promise<Sample> {
    return this.sample(
      [corpus, split, count, seed],
      async () => {
        const records = await this.split(corpus, split);
        return firstPairs(seed === undefined ? records : new Random(seed).shuffled(records), count ?? Infinity);
      },
      count,
    );
  }

  /** With all their references. */
  async testRecords(corpus: string): Promise<Sample> {
    return this.sample([corpus, 'test'], async () =>
      (await this.split(corpus, 'test')).slice(0, this.specFile.spec.testRecords),
    );
  }

  private async sample(identity: unknown[], select: () => Promise<PairRecord[]>, wanted = 0): Promise<Sample> {
    const known = this.samples.get(String(identity));
    if (known) return known;
    const records = await select();
    const pairs = records.reduce((count, { targets }) => count + targets.length, 0);
    if (pairs < wanted) {
      const [corpus, split] = identity;
      const message = `The spec asks for ${wanted} ${split} pairs of ${corpus}, which has only ${pairs}. All are used.`;
      this.context.emit({ type: 'log', level: 'warning', message });
    }
    const sample = { records, pairs, key: keyOf(records) };
    this.samples.set(String(identity), sample);
    return sample;
  }

  private async split(corpus: string, split: Split): Promise<PairRecord[]> {
    const files = this.specFile.spec.corpora[corpus];
    if (typeof files.test !== 'number' || split === 'valid') return this.read(files[split] as string);
    const all = await this.read(files.train!);
    const test = all.slice(-files.test);
    return split === 'test' ? test : withoutSources(all, test);
  }

  private async read(file: string): Promise<PairRecord[]> {
    const besideSpec = /^\.\.?\//.test(file);
    const path = resolve(besideSpec ? this.specFile.folder : this.root, file);
    if (!besideSpec && !existsSync(path)) {
      throw new LapaError(
        'missing-file',
        `${path} does not exist. Name the folder that holds the corpora with --data.`,
      );
    }
    if (!this.files.has(path)) this.files.set(path, (await loadPairs({ path }, this.context)).records);
    return this.files.get(path)!;
  }
}

/** The first target of each record, then the second of each, and so on: as many different sources as there can be. */
export function firstPairs(records: PairRecord[], count: number): PairRecord[] {
  const taken = records.map(() => 0);
  let left = count;
  for (let open = [...records.keys()]; open.length > 0 && left > 0;) {
    const round = open.slice(0, left);
    for (const index of round) taken[index]++;
    left -= round.length;
    open = round.filter((index) => taken[index] < records[index].targets.length);
  }
  return records.flatMap((record, index) =>
    taken[index] ? { ...record, targets: record.targets.slice(0, taken[index]) } : [],
  );
}
