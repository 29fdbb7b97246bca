import { constants, getPriority, setPriority } from 'node:os';
import { runJob } from '../jobs';
import { LOW_PRIORITY_ARGUMENT } from '../protocol/jobs';
import { serve } from './serve';

const IDLE_MS = 15 * 60_000;

// Before the engine loads: on Linux, only threads made later inherit the priority. Raising it would need privileges.
const { PRIORITY_BELOW_NORMAL } = constants.priority;
if (process.argv.includes(LOW_PRIORITY_ARGUMENT)) setPriority(Math.max(getPriority(), PRIORITY_BELOW_NORMAL));

serve(runJob, IDLE_MS);
