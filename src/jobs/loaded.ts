// What a process keeps in memory between jobs: its engines, the judge, and the last backbone and adapter used.
import { statSync } from 'node:fs';
import type { Engine } from '../engines/engine';
import { selectEngine, type Workload } from '../engines/select';
import { openBackbone, type Backbone } from '../models/backbone';
import { Generator } from '../models/generator';
import { Judge } from '../models/judge';
import type { AdapterShape } from '../protocol/adapters';
import type { JobContext } from '../protocol/jobs';
import { JUDGE_MODEL } from '../protocol/models';
import { Paraphraser } from '../rewriting/paraphraser';
import type { Weights } from '../weights/safetensors';
import { readAdapterWeights } from '../workspace/adapterFile';
import type { FoundAdapter } from '../workspace/adapters';
import { fetchModel } from './models';

/** Keeps the last value that was made, until another key is asked for. */
class Latest<T> {
  private held?: { key: string; value: T };

  constructor(private readonly dispose?: (value: T) => Promise<void>) {}

  async get(identity: unknown[], make: () => T | Promise<T>): Promise<T> {
    const key = JSON.stringify(identity);
    if (this.held?.key === key) return this.held.value;
    await this.clear();
    this.held = { key, value: await make() };
    return this.held.value;
  }

  async clear(): Promise<void> {
    const { held } = this;
    this.held = undefined;
    if (held) await this.dispose?.(held.value);
  }
}

const engines = { training: new Latest<Engine>(), decoding: new Latest<Engine>() };
const backbone = new Latest<Backbone>();
const generator = new Latest<Generator>((value) => value.dispose());
const judge = new Latest<Judge>((value) => value.dispose());
const adapterWeights = new Latest<Weights>();

export async function loadEngine(workload: Workload, { runtime, emit }: JobContext): Promise<Engine> {
  return engines[workload].get([runtime], async () => {
    const { engine, reasons } = await selectEngine(runtime, workload);
    for (const message of reasons) emit({ type: 'log', level: 'detail', message });
    return engine;
  });
}

export async function loadBackbone(name: string, commit: string | undefined, context: JobContext): Promise<Backbone> {
  const files = await fetchModel(name, context, commit);
  return backbone.get([files], () => openBackbone(files));
}

export async function loadGenerator(model: Backbone, shape: AdapterShape, context: JobContext): Promise<Generator> {
  const engine = await loadEngine('decoding', context);
  return generator.get([context.runtime, model.name, model.commit, shape], () => {
    context.emit({ type: 'progress', stage: `Loading ${model.name}` });
    return Generator.compile(engine, model, shape);
  });
}

export async function loadJudge(context: JobContext): Promise<Judge> {
  const files = await fetchModel(JUDGE_MODEL, context);
  const engine = await loadEngine('decoding', context);
  return judge.get([context.runtime, files], () => Judge.compile(engine, files));
}

/** Valid until the next call for another backbone or adapter shape. */
export async function loadParaphraser(adapter: FoundAdapter, context: JobContext): Promise<Paraphraser> {
  const { path, metadata } = adapter;
  const model = await loadBackbone(metadata.backbone.name, metadata.backbone.commit, context);
  const compiled = await loadGenerator(model, metadata.shape, context);
  const { mtimeMs, ino } = statSync(path);
  const weights = await adapterWeights.get([path, mtimeMs, ino], () => readAdapterWeights(path));
  compiled.parameters.requireFit(weights, adapter.name);
  return new Paraphraser(compiled, weights, metadata.encoding);
}
