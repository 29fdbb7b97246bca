import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import { toJsonLines } from '../../pairs/jsonLines';
import { LapaError } from '../../protocol/errors';
import type { ExperimentRow } from '../../protocol/experiments';
import type { JobContext } from '../../protocol/jobs';
import type { PairsFile } from '../../protocol/pairs';
import type { FineTuneRequest, MetaTrainRequest, TrainingRequest, TrainingResult } from '../../protocol/training';
import { writeAtomically } from '../../disk/files';
import { readAdapterMetadata } from '../../workspace/adapterFile';
import { listRuns } from '../../workspace/runs';
import { fineTune } from '../fineTune';
import { metaTrain } from '../metaTrain';
import { resume } from '../resume';
import type { Sample } from './corpora';
import type { Origin, Step } from './plan';
import { Entry, keyOf, trialSchema } from './store';

/** A killed process loses no more of its training time than this. */
const TIME_KEEPING_MILLISECONDS = 30_000;

type MetaFields = 'steps' | 'order' | 'tasks' | 'shots' | 'innerSteps' | 'innerBatchSize' | 'innerOptimizer';
type Settings = { learningRate: number; innerLearningRate?: number } & (
  | Pick<FineTuneRequest, 'epochs' | 'batchSize'>
  | Pick<MetaTrainRequest, MetaFields | 'taskForm'>
);

export type Outcome = ExperimentRow['stages'][number];

export function trialsOf(step: Step, origin: Origin, context: JobContext): Trial[] {
  const { stage } = step;
  const grid = stage.learningRates.flatMap((learningRate): Settings[] => {
    if (stage.method === 'fine-tune') return [{ learningRate, epochs: stage.epochs, batchSize: stage.batchSize }];
    const { steps, order, tasks, shots, innerSteps, innerBatchSize, innerOptimizer, taskForm } = stage;
    const shared = { learningRate, steps, order, tasks, shots, innerSteps, innerBatchSize, innerOptimizer, taskForm };
    return stage.innerLearningRates.map((innerLearningRate) => ({ ...shared, innerLearningRate }));
  });
  return grid.map((settings) => new Trial(step, origin, settings, context));
}

/** A stage with one choice of learning rates. It is an ordinary run, which the panel and `lapa runs` show. */
export class Trial {
  readonly entry: Entry<z.infer<typeof trialSchema>>;
  private readonly adapter: string;

  constructor(
    private readonly step: Step,
    private readonly origin: Origin,
    private readonly settings: Settings,
    private readonly context: JobContext,
  ) {
    const key = keyOf([origin.key, step.stage.method, settings, step.seed, step.train.key, step.valid?.key]);
    this.entry = new Entry(context.workspace, key, trialSchema);
    this.adapter = join(this.entry.folder, 'adapter.safetensors');
  }

  /** Undefined until the trial has ended. */
  outcome(): Outcome | 'diverged' | undefined {
    const {
      adapter,
      step: { name },
      settings: { learningRate, innerLearningRate },
    } = this;
    const { seconds = 0, diverged } = this.entry.read() ?? {};
    if (!existsSync(adapter)) return diverged ? 'diverged' : undefined;
    const validationLoss = readAdapterMetadata(adapter).scores.loss;
    return { name, adapter, learningRate, innerLearningRate, validationLoss, seconds };
  }

  async finish(): Promise<void> {
    const { entry, context, step, settings } = this;
    await entry.alone(step.name, context, async () => {
      if (this.outcome()) return;
      const inner = settings.innerLearningRate ? ` and inner rate ${settings.innerLearningRate}` : '';
      const message = `Stage ${step.name}, seed ${step.seed}, with learning rate ${settings.learningRate}${inner}.`;
      context.emit({ type: 'log', level: 'info', message });
      await this.timed();
    });
  }

  private async timed(): Promise<void> {
    const { entry, context } = this;
    const before = entry.read()?.seconds ?? 0;
    let began: number | undefined;
    let diverged = false;
    const save = (): Promise<void> =>
      entry.write({ seconds: before + (began === undefined ? 0 : performance.now() - began) / 1000, diverged });
    let saving = Promise.resolve();
    // A disk that refuses these also fails the last one, which is reported.
    const timer = setInterval(() => (saving = saving.then(save).catch(() => undefined)), TIME_KEEPING_MILLISECONDS);
    try {
      const { adapter, run } = await this.train({
        ...context,
        emit(event) {
          // Downloading the backbone is not training.
          if (event.type === 'run') began ??= performance.now();
          if (event.type !== 'pairs') context.emit(event);
        },
      });
      if (!adapter) throw new LapaError('cancelled', `Stopped at step ${run.step} of ${this.step.name}.`);
    } catch (error) {
      if (!(error instanceof LapaError && error.code === 'diverged')) throw error;
      diverged = true;
      context.emit({ type: 'log', level: 'warning', message: error.message });
    } finally {
      clearInterval(timer);
      await saving.then(save);
    }
  }

  private async train(context: JobContext): Promise<TrainingResult> {
    const {
      step: { name, seed, stage, train, valid },
      entry,
      origin,
      settings,
    } = this;
    const file = await this.saved('train', train);
    const request: TrainingRequest = {
      ...origin.request,
      ...settings,
      name: `${name}-${entry.key}`,
      out: this.adapter,
      valid: valid && (await this.saved('valid', valid)),
      seed,
    };
    const begun = listRuns(context.workspace).find(
      (run) => run.name.endsWith(entry.key) && run.status !== 'finished' && run.status !== 'unreadable',
    );
    if (begun) return resume({ id: begun.id }, context);
    return stage.method === 'fine-tune'
      ? fineTune({ ...request, file, assess: false }, context)
      : metaTrain({ ...request, files: [file] }, context);
  }

  private async saved(split: string, { records }: Sample): Promise<PairsFile> {
    const path = join(this.entry.folder, `${split}.jsonl`);
    await writeAtomically(path, toJsonLines(records));
    return { path };
  }
}
