import { selectEngine } from '../../src/engines/select';
import { openBackbone } from '../../src/models/backbone';
import type { Example } from '../../src/models/encoding';
import { Generator } from '../../src/models/generator';
import { Random } from '../../src/pairs/random';
import type { RuntimeOptions } from '../../src/protocol/models';
import { addScaled, lengthOf } from '../../src/training/layout';
import { BackboneObjective } from '../../src/training/objective';
import { resolveModel } from '../../src/weights/hub';
import { SHAPE } from '../systems/lapa';
import type { Row } from '../systems/report';

/** As a share of a result's length. It allows for the TF32 arithmetic of NVIDIA's cards. */
const TOLERANCE = 0.02;
const DECODED_TOKENS = 5;

async function resultsOn(runtime: RuntimeOptions, folder: string, examples: Example[]) {
  const backbone = openBackbone(await resolveModel(folder));
  const objective = new BackboneObjective((await selectEngine(runtime, 'training')).engine, backbone, SHAPE);
  const random = new Random(1);
  // A fresh adapter has no effect, and so would test little.
  const weights = objective.layout.initial(random).map((weight) => weight || 0.02 * (random.next() - 0.5));
  const { loss, gradient } = await objective.gradient(weights, examples);
  await objective.release();

  const generator = await Generator.compile((await selectEngine(runtime, 'decoding')).engine, backbone, SHAPE);
  const step = await generator.begin(objective.layout.split(weights), [examples[0].source]);
  const scores: number[] = [];
  let ancestors: number[] = [];
  for (const token of examples[0].target.slice(0, DECODED_TOKENS)) {
    const [[prediction]] = await step([[{ token, ancestors }]]);
    scores.push(...prediction.logProbabilities);
    ancestors = prediction.slots;
  }
  await generator.dispose();
  return { Loss: Float32Array.of(loss), Gradient: gradient, 'Decoding scores': Float32Array.from(scores) };
}

export async function checkAgainstCpu(folder: string, runtime: RuntimeOptions, examples: Example[]): Promise<Row[]> {
  const expected: Record<string, Float32Array> =
    await resultsOn({ device: 'cpu', precision: 'float32', threads: runtime.threads }, folder, examples);
  return Object.entries(await resultsOn(runtime, folder, examples)).map(([name, found]) => {
    const error = lengthOf(addScaled(found, expected[name], -1)) / lengthOf(expected[name]);
    const result = error < TOLERANCE ? 'passed' : 'FAILED';
    return { Quantity: name, 'Relative error': error.toExponential(1), Result: result };
  });
}
