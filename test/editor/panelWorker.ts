// The real worker, but that suggestions follow a script, a run can be held, and one file stands for 5,000 pairs.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runJob } from '../../src/jobs';
import { serve } from '../../src/worker/serve';
import { comparison, examplePairs, HOSTILE, REWRITERS } from '../panel/fixtures';

const HELD_STEP = 12;

/** Like the real job, it widens a selection to its sentence. */
function paraphrase({ text, selection, adapter }) {
  const start = text.lastIndexOf('\n', selection.start) + 1;
  const [source] = text.slice(start).split('\n');
  const rewrite = REWRITERS[adapter]?.(source) ?? HOSTILE;
  const end = start + source.length;
  const suggestions = [{ text: rewrite, change: 0.2, meaning: 0.97 }];
  return { sentences: [{ source, start, end, suggestions, widened: start < selection.start || selection.end < end }] };
}

/** A run stands still at `HELD_STEP` for as long as the workspace has a file named `hold`. */
function holding(context) {
  const emit = (update) => {
    context.emit(update);
    if (update.event?.type !== 'step' || update.event.step !== HELD_STEP) return;
    while (existsSync(join(context.workspace, 'hold')))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  };
  return { ...context, emit };
}

serve(async (name, request, context) => {
  if (name === 'paraphrase') return paraphrase(request);
  if (name === 'compare' && request.file.path.endsWith('many.csv')) return comparison(examplePairs(5000), REWRITERS);
  return runJob(name, request, holding(context));
}, 600_000);
