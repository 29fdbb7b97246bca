import { scoreSystems } from '../../src/metrics/scores';
import type { Row } from '../systems/report';
import { corpus, type Subject } from './subject';

/** What int8 costs in quality, on the first `count` validation pairs. */
export async function precision(subject: Subject, count: number): Promise<Row[]> {
  const { adapter } = subject;
  const pairs = (await corpus('valid')).slice(0, count);
  const sentences = pairs.map(({ source }) => source);
  const measured = [];
  for (const name of ['float32', 'int8'] as const) {
    const lapa = await subject.lapa({ adapter, precision: name });
    const { loss } = await lapa.call('loss', { pairs });
    const { outputs } = await lapa.call('topBeams', { sentences });
    await lapa.close();
    measured.push({ name, loss: loss!, outputs: outputs as string[] });
  }
  const [exact, quantized] = measured;
  const { systems } = scoreSystems(sentences, pairs.map(({ target }) => [target]), measured);
  const [low, high] = systems[1].ibleuGains.find(({ over }) => over === exact.name)!.interval;
  const same = exact.outputs.filter((output, index) => output === quantized.outputs[index]).length;
  return [{
    'Loss: float32, int8': `${exact.loss.toFixed(4)}, ${quantized.loss.toFixed(4)}`,
    'Loss change': `${(100 * (quantized.loss / exact.loss - 1)).toFixed(2)}%`,
    'BLEU: float32, int8': `${systems[0].bleu4.toFixed(2)}, ${systems[1].bleu4.toFixed(2)}`,
    'iBLEU change, 95% interval': `${low.toFixed(2)} to ${high.toFixed(2)}`,
    'Same output': `${same} of ${pairs.length}`,
  }];
}
