// Logs, checkpoints and saves without a pause, so that a kill lands in the middle of a write.
import { adapterPath, saveAdapter } from '../../src/workspace/adapters';
import { reopenRun } from '../../src/workspace/runs';
import { METADATA, stepEvent } from './sample';

async function write(workspace, id) {
  const run = reopenRun(workspace, id);
  console.log('open');
  for (let step = (run.loadCheckpoint()?.state.step ?? 0) + 1; ; step++) {
    const weights = new Map([['w', { shape: [500_000], data: new Float32Array(500_000).fill(step) }]]);
    run.append(stepEvent(step));
    await run.saveCheckpoint(weights, { step });
    await saveAdapter(adapterPath({ workspace }, 'busy'), weights, METADATA);
  }
}

write(process.argv[2], process.argv[3]).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
