// `npm run bench -- [--only PART]... [--backbone NAME]... [--adapter PATH]... [--threads N] [--sentences N]
// [--python PATH]`
import { resolve } from 'node:path';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { defaultThreads } from '../../src/engines/threads';
import { DEFAULT_ADAPTER } from '../../src/protocol/adapters';
import { DEFAULT_BACKBONE } from '../../src/protocol/models';
import { resolveModel } from '../../src/weights/hub';
import { findAdapter } from '../../src/workspace/adapters';
import { closeAll } from '../systems/contender';
import { BATCH_SIZE, BEAMS, OUTPUT_TOKENS } from '../systems/races';
import { printMachine, printTable, type Row } from '../systems/report';
import { benchAdapter } from './adapter';
import { productLimit } from './limit';
import { Peers } from './peers';
import { precision } from './precision';
import { reading } from './reading';
import { scaling } from './scaling';
import { batch, sentence, training } from './speed';
import { Subject } from './subject';
import { start, suggestion } from './waiting';

export { serve } from '../systems/lapa';

const OPTIONS = {
  only: { type: 'string', multiple: true },
  backbone: { type: 'string', multiple: true, default: [DEFAULT_BACKBONE, 'facebook/bart-base'] },
  /** Each serves the backbone that it was trained on. */
  adapter: { type: 'string', multiple: true, default: [] as string[] },
  threads: { type: 'string', default: String(defaultThreads()) },
  /** How many the precision part scores. */
  sentences: { type: 'string', default: '300' },
  /** A Python that has the peers already. */
  python: { type: 'string' },
} satisfies ParseArgsConfig['options'];

export async function main(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const threads = Number(values.threads);
  const peers = new Peers(threads, values.python);
  const where = { workspace: process.cwd(), resources: resolve('resources') };
  const adapters = [...values.adapter, DEFAULT_ADAPTER].map((name) => findAdapter(where, name));
  const subjects: Subject[] = [];
  for (const name of values.backbone) {
    const files = await resolveModel(name);
    const adapter = adapters.find(({ metadata }) => metadata.backbone.name === files.name);
    subjects.push(new Subject(files, adapter?.path ?? (await benchAdapter(files.name, threads)), threads, peers));
  }

  const each = (measure: (subject: Subject) => Promise<Row[]>) => async () => {
    const rows = [];
    for (const subject of subjects) {
      const own = await measure(subject).finally(closeAll);
      rows.push(...own.map((row) => ({ Backbone: subject.files.name, ...row })));
    }
    return rows;
  };
  const search = `${BEAMS} beams, ${OUTPUT_TOKENS} tokens out`;
  const parts: Record<string, [title: string, measure: () => Promise<Row[]>]> = {
    limit: ["The machine's matrix-product limit", () => productLimit(threads)],
    training: [`Training, batches of ${BATCH_SIZE}`, each(training)],
    sentence: [`One 25-token sentence, ${search}`, each(sentence)],
    batch: [`100 sentences, ${search}`, each(batch)],
    start: ['Starting', each(start)],
    suggestion: ['A 20-word sentence, with a warm worker', each(suggestion)],
    scaling: ['Ten times the work', each(scaling)],
    reading: ['Reading a million pairs', reading],
    precision: ['int8 against float32', each((subject) => precision(subject, Number(values.sentences)))],
  };
  const chosen = values.only ?? Object.keys(parts);
  const unknown = chosen.find((name) => !(name in parts));
  if (unknown) throw new Error(`There is no part ${unknown}. Choose from ${Object.keys(parts).join(', ')}.`);
  printMachine(threads);
  for (const [title, measure] of chosen.map((name) => parts[name])) printTable(title, await measure());
}
