import type { JobContext } from '../protocol/jobs';
import type { FineTuneRequest, MetaTrainRequest, ResumeRequest, TrainingResult } from '../protocol/training';
import { reopenRun } from '../workspace/runs';
import { fineTune } from './fineTune';
import { metaTrain } from './metaTrain';

export async function resume({ id }: ResumeRequest, context: JobContext): Promise<TrainingResult> {
  const run = reopenRun(context.workspace, id);
  try {
    return await (run.kind === 'fine-tune'
      ? fineTune(run.request as FineTuneRequest, context, run)
      : metaTrain(run.request as MetaTrainRequest, context, run));
  } finally {
    run.close();
  }
}
