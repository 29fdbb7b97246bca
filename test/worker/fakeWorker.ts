// The real server, with a job that does as its request says.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LapaError } from '../../src/protocol/errors';
import { serve } from '../../src/worker/serve';

serve(async (name, { id, waitMs = 0, untilStopped, checkpoint, fails }, { emit, signal, ...environment }) => {
  emit({ type: 'log', level: 'info', message: `began ${id}` });
  if (fails === 'clearly') throw new LapaError('ambiguous-columns', 'Which?', { columns: ['a', 'b'] });
  if (fails) throw new TypeError('A bug.');
  if (untilStopped) await once(signal, 'abort');
  await sleep(waitMs);
  console.log('A library prints.');
  emit({ type: 'log', level: 'info', message: `ended ${id}` });
  if (checkpoint) await sleep(50).then(() => writeFileSync(checkpoint, 'saved'));
  return { name, id, stopped: signal.aborted, environment };
}, Number(process.argv[2]));
