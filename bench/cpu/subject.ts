import { openBackbone } from '../../src/models/backbone';
import { DEFAULT_ENCODING, Encoder } from '../../src/models/encoding';
import type { RuntimeOptions } from '../../src/protocol/models';
import type { Pair } from '../../src/protocol/pairs';
import type { ModelFiles } from '../../src/weights/hub';
import { corpusPairs } from '../adapters/corpus';
import { Contender } from '../systems/contender';
import type { Peers } from './peers';

export function corpus(split: 'train' | 'valid'): Promise<Pair[]> {
  return corpusPairs('medium', split);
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
