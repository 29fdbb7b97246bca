export const METADATA = {
  format: 1,
  backbone: { name: 'facebook/bart-base', commit: 'aadd2ab0ae0c8268c7c9693540e9904811f36177' },
  shape: { width: 2, perLayer: 1, trains: 'adapter' },
  dataType: 'float32',
  encoding: { version: 1, prompt: '{strength}: ', markers: true },
  style: {
    strength: 'light',
    judgeThreshold: 0.85,
    substitutions: [['log in', 'sign in']],
    surfaceEdits: false,
    lengthRatio: 1,
  },
  method: 'fine-tune',
  parent: 'general',
  created: '2026-12-25T12:00:00.000Z',
  settings: { seed: 1 },
  data: { files: ['pairs.csv'], pairs: 32, hash: '0123' },
  scores: { loss: 1.25 },
};

/** `mark` tells one adapter's weights from another's. */
export const sampleWeights = (mark = 0.1) =>
  new Map([
    ['down.weight', { shape: [2, 3], data: Float32Array.of(127, -64, 1, 0, 0, 0) }],
    ['down.bias', { shape: [2], data: Float32Array.of(mark, -0.3) }],
  ]);

export const STARTED = { type: 'started', step: 0, totalSteps: 10, device: 'cpu', trainPairs: 28, validPairs: 4 };
export const stepEvent = (step) => ({ type: 'step', step, loss: 1 / step, pairsPerSecond: 30, secondsLeft: 5 });
