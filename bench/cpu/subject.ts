import { resolve } from 'node:path';
import { openBackbone } from '../../src/models/backbone';
import { DEFAULT_ENCODING, Encoder } from '../../src/models/encoding';
import { readPairs, toPairs } from '../../src/pairs/read';
import type { RuntimeOptions } from '../../src/protocol/models';
import type { Pair } from '../../src/protocol/pairs';
import type { ModelFiles } from '../../src/weights/hub';
import { Contender } from '../systems/contender';
import type { Peers } from './peers';

export async function corpus(split: 'train' | 'valid'): Promise<Pair[]> {
  return toPairs((await readPairs({ path: resolve('resources', 'corpus', 'prose-medium', `${split}.jsonl`) })).records);
}

/** A backbone to measure, with what every part of the benchmark needs. */
export class Subject {
  readonly encoder: Encoder;

  constructor(
    readonly files: ModelFiles,
    /** The path of a trained adapter. */
    readonly adapter: string,
    readonly threads: number,
    readonly peers: Peers,
  ) {
    this.encoder = new Encoder(openBackbone(files).tokenizer, DEFAULT_ENCODING);
  }

  lapa({ adapter, precision }: { adapter?: string } & Pick<RuntimeOptions, 'precision'> = {}): Promise<Contender> {
    const runtime = { device: 'cpu', threads: this.threads, precision };
    return Contender.lapa().open({ backbone: this.files.name, runtime, adapter });
  }

  /** The validation sentences, as the backbone's input. */
  async sources(): Promise<number[][]> {
    return (await corpus('valid')).map(({ source }) => this.encoder.source(source, 'medium'));
  }
}
