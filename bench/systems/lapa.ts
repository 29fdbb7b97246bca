// LAPA's side of the calls that bench/peers/peer.py answers for the peers, and a few of its own.
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { runJob } from '../../src/jobs';
import { loadBackbone, loadEngine, loadGenerator, loadParaphraser } from '../../src/jobs/loaded';
import type { Backbone } from '../../src/models/backbone';
import { DEFAULT_ENCODING, type Example } from '../../src/models/encoding';
import { Random } from '../../src/pairs/random';
import { readPairs } from '../../src/pairs/read';
import type { AdapterShape } from '../../src/protocol/adapters';
import { messageOf } from '../../src/protocol/errors';
import type { JobContext, JobEvent } from '../../src/protocol/jobs';
import type { RuntimeOptions } from '../../src/protocol/models';
import type { Pair, PairsFile } from '../../src/protocol/pairs';
import type { FineTuneRequest } from '../../src/protocol/training';
import { Paraphraser } from '../../src/rewriting/paraphraser';
import { adamwStep, zeroMoments, type Moments } from '../../src/training/adamw';
import { Layout, type Vector } from '../../src/training/layout';
import { BackboneObjective } from '../../src/training/objective';
import { readAdapterWeights } from '../../src/workspace/adapterFile';
import { findAdapter } from '../../src/workspace/adapters';

/** That of the shipped adapters. */
export const SHAPE: AdapterShape = { width: 128, perLayer: 1, trains: 'adapter' };

interface Setting {
  backbone: string;
  runtime: RuntimeOptions;
  /** The path of a trained adapter. Without one, decoding runs an untrained one, which changes nothing. */
  adapter?: string;
}

class Lapa {
  private context!: JobContext;
  private backbone!: Backbone;
  private adapter?: string;
  private trainer?: { objective: BackboneObjective; weights: Vector; moments: Moments; steps: number };
  private untrained?: Paraphraser;

  async open({ backbone, runtime, adapter }: Setting) {
    const { signal } = new AbortController();
    this.context = { workspace: process.cwd(), resources: resolve('resources'), runtime, signal, emit: () => {} };
    this.backbone = await loadBackbone(backbone, undefined, this.context);
    this.adapter = adapter;
    return { device: (await loadEngine('decoding', this.context)).device };
  }

  async train({ examples, shape, rate }: { examples: Example[]; shape: AdapterShape; rate: number }) {
    if (!this.trainer) {
      const objective = new BackboneObjective(await loadEngine('training', this.context), this.backbone, shape);
      const weights = objective.layout.initial(new Random(1));
      this.trainer = { objective, weights, moments: zeroMoments(weights.length), steps: 0 };
    }
    const { objective, weights, moments } = this.trainer;
    const { loss, gradient } = await objective.gradient(weights, examples);
    adamwStep(weights, gradient, moments, ++this.trainer.steps, rate);
    return { loss };
  }

  /** The end token is forbidden, so every beam takes `length` steps. */
  async decode({ sources, beams, length }: { sources: number[][]; beams: number; length: number }) {
    const { endToken } = this.backbone.architecture;
    const reached = sources.map(() => 0);
    await (await this.paraphraser()).search(sources.map((source, index) => ({
      source,
      width: beams,
      maxTokens: length,
      penalty(before, token) {
        reached[index] = before.length + 1;
        return token === endToken ? Infinity : 0;
      },
    })));
    return { length: Math.min(...reached) };
  }

  async topBeams({ sentences }: { sentences: string[] }) {
    return { outputs: await (await this.paraphraser()).topBeams(sentences, 'medium') };
  }

  async loss({ pairs }: { pairs: Pair[] }) {
    const { path, metadata } = findAdapter(this.context, this.adapter!);
    const { encoder } = await this.paraphraser();
    const objective = new BackboneObjective(await loadEngine('training', this.context), this.backbone, metadata.shape);
    const weights = readAdapterWeights(path);
    const vector = objective.layout.join((name) => weights.get(name)!.data);
    const loss = await objective.loss(vector, pairs.map((pair) => encoder.example(pair)));
    await objective.release();
    return { loss };
  }

  /** The whole job, as the editor's worker runs it. A sentence with no suggestion counts until that is known. */
  async paraphrase({ text }: { text: string }) {
    const began = performance.now();
    let firstSeconds: number | undefined;
    const emit = (event: JobEvent) => {
      if (event.type === 'sentence') firstSeconds ??= (performance.now() - began) / 1000;
    };
    await runJob('paraphrase', { text, adapter: this.adapter }, { ...this.context, emit });
    return { firstSeconds };
  }

  async fineTune({ workspace, ...request }: FineTuneRequest & { workspace: string }) {
    await runJob('fineTune', request, { ...this.context, workspace });
    return {};
  }

  async read(file: PairsFile) {
    return { length: (await readPairs(file)).records.length };
  }

  private async paraphraser(): Promise<Paraphraser> {
    if (this.adapter) return loadParaphraser(findAdapter(this.context, this.adapter), this.context);
    if (this.untrained) return this.untrained;
    const generator = await loadGenerator(this.backbone, SHAPE, this.context);
    const layout = new Layout(generator.parameters.trainable);
    return (this.untrained = new Paraphraser(generator, layout.split(layout.initial(new Random(1))), DEFAULT_ENCODING));
  }
}

export async function serve(): Promise<void> {
  const lapa = new Lapa();
  try {
    for await (const line of createInterface(process.stdin)) {
      const { method, request } = JSON.parse(line);
      const began = performance.now();
      const result = await lapa[method as keyof Lapa](request);
      const seconds = (performance.now() - began) / 1000;
      console.log(JSON.stringify({ ...result, seconds, peakBytes: process.resourceUsage().maxRSS * 1024 }));
    }
  } catch (error) {
    console.error(messageOf(error));
    process.exit(1);
  }
}
