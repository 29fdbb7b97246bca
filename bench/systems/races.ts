// The comparisons that the CPU and GPU benchmarks share. Each returns rows of a table.
import type { Example } from '../../src/models/encoding';
import { interleave, type Contender, type Reply } from './contender';
import { SHAPE } from './lapa';
import { median, memory, type Row, timing } from './report';

export const BEAMS = 4;
export const BATCH_SIZE = 16;
export const OUTPUT_TOKENS = 25;
export const ROUNDS = 5;

/** The first batch warms up. Its loss is the bare backbone's, so every system should give the same. */
export async function raceTraining(contenders: Contender[], batches: Example[][]): Promise<Row[]> {
  const requests = batches.map((examples) => ({ examples, shape: SHAPE, rate: 1e-4 }));
  const replies = await interleave(contenders, 'train', requests);
  const speeds = replies.map((own) => median(own.map(({ seconds }, round) => batches[round].length / seconds).slice(1)));
  return contenders.map(({ name, device }, index) => ({
    System: name,
    Device: device,
    'Pairs a second': speeds[index].toFixed(1),
    [`${contenders[0].name} over it`]: (speeds[0] / speeds[index]).toFixed(2),
    'First loss': replies[index][0].loss!.toFixed(4),
    'Peak memory': memory(replies[index].at(-1)!.peakBytes),
  }));
}

/** Each round decodes one list of sources. */
export async function decodeRounds(contenders: Contender[], rounds: number[][][], length = OUTPUT_TOKENS) {
  const replies = await interleave(contenders, 'decode', rounds.map((sources) => ({ sources, beams: BEAMS, length })));
  const short = replies.findIndex((own) => own.some((reply) => reply.length !== length));
  if (short >= 0) throw new Error(`${contenders[short].name} did not decode ${length} tokens.`);
  return replies;
}

export function decodingRows(contenders: Contender[], replies: Reply[][]): Row[] {
  const times = replies.map((own) => median(own.map(({ seconds }) => seconds)));
  return contenders.map(({ name, device }, index) => ({
    System: name,
    Device: device,
    Time: timing(times[index]),
    [`${contenders[0].name} over it`]: (times[0] / times[index]).toFixed(2),
    'Peak memory': memory(replies[index].at(-1)!.peakBytes),
  }));
}

/** The first round warms up. */
export async function raceDecoding(contenders: Contender[], rounds: number[][][]): Promise<Row[]> {
  return decodingRows(contenders, (await decodeRounds(contenders, rounds)).map((own) => own.slice(1)));
}
