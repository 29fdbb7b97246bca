// How long a user waits for a first result.
import { execFileSync } from 'node:child_process';
import { decodeRounds, ROUNDS } from '../systems/races';
import { duration, median, memory, type Row } from '../systems/report';
import { corpus, type Subject } from './subject';

const WORDS = 20;
const STARTS = 3;
export const NO_ADAPTER: Row[] = [{ Note: 'Needs a trained adapter: pass --adapter.' }];

async function sentences(count: number): Promise<string[]> {
  const sources = (await corpus('valid')).map(({ source }) => source);
  return sources.filter((source) => source.split(' ').length === WORDS).slice(0, count);
}

async function timed<T>(work: () => T | Promise<T>): Promise<[seconds: number, result: T]> {
  const began = performance.now();
  const result = await work();
  return [(performance.now() - began) / 1000, result];
}

/** Each start is a new process. The first only prepares the weights. */
export async function start(subject: Subject): Promise<Row[]> {
  const { adapter, threads } = subject;
  const starts = [];
  for (const sentence of await sentences(1 + STARTS)) {
    const [candidate, { lapa, peakBytes }] = await timed(async () => {
      const lapa = await subject.lapa({ adapter });
      return { lapa, ...(await lapa.call('topBeams', { sentences: [sentence] })) };
    });
    await lapa.close();
    const args = ['dist/cli.js', 'paraphrase', sentence, '--adapter', adapter!, '--count', '1', `--threads=${threads}`];
    const [command] = adapter ? await timed(() => execFileSync(process.execPath, args, { stdio: 'pipe' })) : [NaN];
    starts.push({ candidate, command, peakBytes: peakBytes! });
  }
  const typical = (key: keyof (typeof starts)[number]) => median(starts.slice(1).map((each) => each[key]));
  return [{
    'Process start to first candidate': duration(typical('candidate')),
    'Peak memory, without the judge': memory(typical('peakBytes')),
    'CLI start to exit, one checked suggestion': adapter ? duration(typical('command')) : 'needs --adapter',
  }];
}

/** CTranslate2 decodes as many tokens as the sentence has, with no adapter, guard or judge. */
export async function suggestion(subject: Subject): Promise<Row[]> {
  const { adapter, encoder, files, peers } = subject;
  if (!adapter) return NO_ADAPTER;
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
    'First checked suggestion': duration(first),
    'All suggestions': duration(median(rounds.slice(1).map(({ checked }) => checked.seconds))),
    'CTranslate2, bare': duration(bare),
    'First over CTranslate2': (first / bare).toFixed(2),
    'Peak memory, with the judge': memory(rounds.at(-1)!.checked.peakBytes),
  }];
}
