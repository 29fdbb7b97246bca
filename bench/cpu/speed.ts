// LAPA beside its peers.
import { Random } from '../../src/pairs/random';
import { batchesOf } from '../../src/training/fineTuning';
import { BATCH_SIZE, decodeRounds, decodingRows, raceDecoding, raceTraining, ROUNDS } from '../systems/races';
import type { Row } from '../systems/report';
import { corpus, type Subject } from './subject';

const SENTENCE_TOKENS = 25;
const SENTENCES = 100;
const BATCH_ROUNDS = 3;
/** PyTorch would take minutes over them all. */
const PYTORCH_SENTENCES = 25;

export async function training(subject: Subject): Promise<Row[]> {
  const batches = batchesOf(await corpus('train'), BATCH_SIZE, new Random(1)).slice(0, 1 + ROUNDS);
  const contenders = await Promise.all([subject.lapa(), subject.peers.pyTorch(subject.files)]);
  const encoded = batches.map((pairs) => pairs.map((pair) => subject.encoder.example(pair)));
  return raceTraining(contenders, encoded);
}

function decoders(subject: Subject) {
  const { peers, files } = subject;
  return Promise.all([subject.lapa(), peers.cTranslate2(files), peers.pyTorch(files)]);
}

export async function sentence(subject: Subject): Promise<Row[]> {
  const sources = (await subject.sources()).filter(({ length }) => length === SENTENCE_TOKENS).slice(0, 1 + ROUNDS);
  const contenders = await decoders(subject);
  return raceDecoding(contenders, sources.map((source) => [source]));
}

export async function batch(subject: Subject): Promise<Row[]> {
  const sources = (await subject.sources()).slice(0, SENTENCES);
  const contenders = await decoders(subject);
  const [lapa, cTranslate2, pyTorch] = contenders;
  await decodeRounds(contenders, [sources.slice(0, 1)], 4);
  const replies = await decodeRounds([lapa, cTranslate2], Array(BATCH_ROUNDS).fill(sources));
  const [[part]] = await decodeRounds([pyTorch], [sources.slice(0, PYTORCH_SENTENCES)]);
  const scaled = { ...part, seconds: (part.seconds * SENTENCES) / PYTORCH_SENTENCES };
  const rows = decodingRows(contenders, [...replies, [scaled]]);
  rows[2].System += `, scaled from one batch of ${PYTORCH_SENTENCES}`;
  return rows;
}
