// How long a user waits for a first result.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeRounds, ROUNDS } from '../systems/races';
import { median, memory, type Row, timing } from '../systems/report';
import { corpus, type Subject } from './subject';

const WORDS = 20;
const STARTS = 3;

async function sentences(count: number): Promise<string[]> {
  const sources = (await corpus('valid')).map(({ source }) => source);
  return sources.filter((source) => source.split(' ').length === WORDS).slice(0, count);
}

async function timed<T>(work: () => T | Promise<T>): Promise<[seconds: number, result: T]> {
  const began = performance.now();
  const result = await work();
  return [(performance.now() - began) / 1000, result];
}

async function command({ adapter, threads }: Subject, sentence: string, env = process.env): Promise<number> {
  const args = ['dist/cli.js', 'paraphrase', sentence, '--adapter', adapter, '--count', '1', `--threads=${threads}`];
  return (await timed(() => execFileSync(process.execPath, args, { stdio: 'pipe', env })))[0];
}

/** As straight after a download: the models are there, but their int8 form is not. */
async function firstCommand(subject: Subject, sentence: string): Promise<number> {
  const empty = mkdtempSync(join(tmpdir(), 'lapa-bench-'));
  try {
    return await command(subject, sentence, { ...process.env, HF_ASSETS_CACHE: empty });
  } finally {
    rmSync(empty, { recursive: true });
  }
}

/** Each start is a new process. The first only prepares the weights. */
export async function start(subject: Subject): Promise<Row[]> {
  const { adapter } = subject;
  const starts = [];
  for (const sentence of await sentences(1 + STARTS)) {
    const [candidate, { lapa, peakBytes }] = await timed(async () => {
      const lapa = await subject.lapa({ adapter });
      return { lapa, ...(await lapa.call('topBeams', { sentences: [sentence] })) };
    });
    await lapa.close();
    starts.push({ candidate, command: await command(subject, sentence), peakBytes: peakBytes! });
  }
  const typical = (key: keyof (typeof starts)[number]) => median(starts.slice(1).map((each) => each[key]));
  return [{
    'Process start to first candidate': timing(typical('candidate')),
    'Peak memory, without the judge': memory(typical('peakBytes')),
    'CLI start to exit, one checked suggestion': timing(typical('command')),
    'The same, with no prepared weights': timing(await firstCommand(subject, (await sentences(1))[0])),
  }];
}

/** CTranslate2 decodes as many tokens as the sentence has, with no adapter, guard or judge. */
export async function suggestion(subject: Subject): Promise<Row[]> {
  const { adapter, encoder, files, peers } = subject;
  const [lapa, peer] = await Promise.all([subject.lapa({ adapter }), peers.cTranslate2(files)]);
  const rounds = [];
  for (const text of await sentences(1 + ROUNDS)) {
    const { source, target } = encoder.example({ source: text, target: text });
    const [[bare]] = await decodeRounds([peer], [[source]], target.length);
    rounds.push({ bare, checked: await lapa.call('paraphrase', { text }) });
  }
  const first = median(rounds.slice(1).map(({ checked }) => checked.firstSeconds as number));
  const bare = median(rounds.slice(1).map(({ bare }) => bare.seconds));
  return [{
    'First checked suggestion': timing(first),
    'All suggestions': timing(median(rounds.slice(1).map(({ checked }) => checked.seconds))),
    'CTranslate2, bare': timing(bare),
    'First over CTranslate2': (first / bare).toFixed(2),
    'Peak memory, with the judge': memory(rounds.at(-1)!.checked.peakBytes),
  }];
}
