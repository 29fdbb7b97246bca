import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { Encoder } from '../../models/encoding';
import { Random } from '../../pairs/random';
import { toPairs } from '../../pairs/read';
import { ADAPTER_FORMAT } from '../../protocol/adapters';
import { isCancellation, messageOf, throwIfCancelled } from '../../protocol/errors';
import type { JobContext } from '../../protocol/jobs';
import { JUDGE_MODEL } from '../../protocol/models';
import type { Pair } from '../../protocol/pairs';
import type { RunEvent } from '../../protocol/runs';
import type { TrainingResult } from '../../protocol/training';
import { styleOf } from '../../rewriting/calibration';
import { initialState, train, type TrainingState } from '../../training/loop';
import { BackboneObjective } from '../../training/objective';
import { readAdapterWeights } from '../../workspace/adapterFile';
import { saveAdapter } from '../../workspace/adapters';
import { createRun, type Run } from '../../workspace/runs';
import { loadEngine } from '../loaded';
import { fetchModel } from '../models';
import { Assessor } from './assessor';
import { loadState, saveState } from './checkpoint';
import type { Plan } from './plan';
import { type Start, storedStart } from './start';

const CHECKPOINT_MILLISECONDS = 60_000;

/** Carries a plan out as a new run, or as the rest of `resumed`. */
export async function execute(plan: Plan, context: JobContext, resumed?: Run): Promise<TrainingResult> {
  const { kind, request, start } = plan;
  // Now, so that a failed download cannot cost a finished run.
  if (plan.assess) await fetchModel(JUDGE_MODEL, context);

  const settings = { kind, name: request.name, request, start: storedStart(start, context.workspace) };
  const run = resumed ?? createRun(context.workspace, settings, start.parent?.path);
  // The parent may be renamed, replaced or deleted while the run lasts.
  const parent = start.parent && run.start ? { ...start.parent, path: run.parentPath } : start.parent;
  const execution = new Execution(plan, { ...start, parent }, run, context);
  try {
    const finished = await execution.toEnd(plan.path);
    return { run: run.summary(), reports: plan.reports, ...finished };
  } catch (error) {
    execution.log({ type: 'failed', message: messageOf(error) });
    throw error;
  } finally {
    run.close();
  }
}

type Finished = Pick<TrainingResult, 'adapter' | 'validationLoss' | 'verdict'>;

class Execution {
  private readonly stopper = new AbortController();
  private readonly context: JobContext;
  private readonly pairs: Pair[];
  private readonly encoder: Encoder;
  private readonly dataHash: string;

  constructor(
    private readonly plan: Plan,
    private readonly start: Start,
    private readonly run: Run,
    context: JobContext,
  ) {
    this.context = { ...context, signal: AbortSignal.any([context.signal, this.stopper.signal]) };
    this.pairs = toPairs(plan.train);
    this.encoder = new Encoder(start.backbone.tokenizer, start.encoding);
    const hash = createHash('sha256');
    for (const { source, targets } of [...plan.train, ...plan.valid]) hash.update(JSON.stringify([source, targets]));
    this.dataHash = hash.digest('hex');
  }

  log(event: RunEvent): void {
    this.run.append(event);
    this.context.emit({ type: 'run', id: this.run.id, event });
  }

  /** Returns nothing if the run was stopped. */
  async toEnd(path: string): Promise<Finished> {
    const { plan, start, run, context } = this;
    const engine = await loadEngine('training', context);
    const device = plan.exact ? engine.exactDevice : engine.device;
    context.emit({ type: 'device', device });
    const options = { exact: plan.exact, signal: context.signal };
    const objective = new BackboneObjective(engine, start.backbone, start.shape, options);
    const state = loadState(run, objective.layout.size, this.dataHash) ?? this.firstState(objective);
    try {
      const style = styleOf(this.pairs, this.encoder);
      const assessor = plan.assess ? new Assessor(start, style, plan, context) : undefined;
      await this.train(objective, state, device, assessor);
      await objective.release();

      const { bestLoss, startLoss } = state.progress;
      const weights = objective.layout.split(state.best);
      const assessed = await assessor?.assess(weights, { loss: bestLoss!, startLoss: startLoss! });
      await saveAdapter(path, weights, {
        format: ADAPTER_FORMAT,
        ...storedStart(start, context.workspace),
        dataType: plan.request.dataType ?? 'float32',
        style: assessed?.style ?? style,
        method: plan.kind,
        created: new Date().toISOString(),
        settings: plan.settings,
        data: {
          files: plan.reports.map((report) => basename(report.path)),
          pairs: this.pairs.length,
          hash: this.dataHash,
        },
        scores: { loss: bestLoss!, ...assessed?.scores },
      });
      this.log({ type: 'finished', adapterPath: path, verdict: assessed?.verdict });
      run.removeCheckpoint();
      return { adapter: { name: plan.request.name, path }, validationLoss: bestLoss, verdict: assessed?.verdict };
    } catch (error) {
      if (!isCancellation(error)) throw error;
      await saveState(run, state, this.dataHash);
      this.log({ type: 'stopped', step: state.progress.step });
      return {};
    } finally {
      await objective.release();
    }
  }

  private firstState({ layout, parameters }: BackboneObjective): TrainingState {
    const { parent } = this.start;
    if (!parent) return initialState(layout.initial(new Random(this.plan.settings.seed)));
    const weights = readAdapterWeights(parent.path);
    parameters.requireFit(weights, parent.name);
    return initialState(layout.join((name) => weights.get(name)!.data));
  }

  private async train(
    objective: BackboneObjective,
    state: TrainingState,
    device: string,
    assessor?: Assessor,
  ): Promise<void> {
    const { plan, run, encoder } = this;
    const method = plan.method(objective, (pair) => encoder.example(pair));
    const sizes = { trainPairs: this.pairs.length, validPairs: toPairs(plan.valid).length };
    this.log({ type: 'started', step: state.progress.step, totalSteps: method.totalSteps, device, ...sizes });

    let saved = performance.now();
    for await (const event of train(method, state)) {
      this.log(event);
      if (run.stopRequested()) this.stopper.abort();
      throwIfCancelled(this.context.signal);
      if (event.type === 'validation' && assessor) {
        this.log({
          type: 'samples',
          step: event.step,
          samples: await assessor.samples(objective.layout.split(state.weights)),
        });
      }
      if (performance.now() - saved > CHECKPOINT_MILLISECONDS) {
        await saveState(run, state, this.dataHash);
        saved = performance.now();
      }
    }
    // Whatever goes wrong while the adapter is scored and written, a resumed run has nothing left to train.
    await saveState(run, state, this.dataHash);
  }
}
