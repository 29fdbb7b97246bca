import { scoreSystems } from '../../metrics/scores';
import { toPairs } from '../../pairs/read';
import type { StyleProfile } from '../../protocol/adapters';
import type { ScoredSystem } from '../../protocol/comparison';
import type { JobContext } from '../../protocol/jobs';
import type { RunEvent, Verdict } from '../../protocol/runs';
import { calibrate } from '../../rewriting/calibration';
import { Paraphraser } from '../../rewriting/paraphraser';
import type { Weights } from '../../weights/safetensors';
import { readAdapterWeights } from '../../workspace/adapterFile';
import { loadGenerator, loadJudge } from '../loaded';
import { offeredFor } from '../offered';
import type { Plan } from './plan';
import type { Start } from './start';
import { verdictOf } from './verdict';

const SAMPLES = 3;
const SCORED_RECORDS = 50;

/** Tries a run's weights on held-out sentences. */
export class Assessor {
  constructor(
    private readonly start: Start,
    private readonly style: StyleProfile,
    private readonly plan: Plan,
    private readonly context: JobContext,
  ) {}

  async samples(weights: Weights): Promise<Extract<RunEvent, { type: 'samples' }>['samples']> {
    const records = this.plan.valid.slice(0, SAMPLES);
    const paraphraser = await this.paraphraser(weights);
    const rewrites = await paraphraser.topBeams(
      records.map(({ source }) => source),
      this.style.strength,
      this.context.signal,
    );
    return records.map(({ source, targets }, index) => ({ source, target: targets[0], rewrite: rewrites[index] }));
  }

  async assess(
    weights: Weights,
    losses: { loss: number; startLoss: number },
  ): Promise<{ style: StyleProfile; scores: Record<string, number>; verdict: Verdict }> {
    const {
      plan,
      context,
      start: { parent },
    } = this;
    const paraphraser = await this.paraphraser(weights);
    context.emit({ type: 'progress', stage: 'Calibrating the checks on your pairs' });
    const { style, rejectedTargets } = await calibrate(
      this.style,
      toPairs(plan.train),
      paraphraser.encoder,
      await loadJudge(context),
    );

    const records = plan.valid.slice(0, SCORED_RECORDS);
    const sources = records.map(({ source }) => source);
    const offered = (own: Paraphraser, ownStyle: StyleProfile, name: string): Promise<string[]> =>
      offeredFor(sources, { paraphraser: own, style: ownStyle, strength: style.strength }, context, `Scoring ${name}`);
    const outputs = [{ name: 'adapter', outputs: await offered(paraphraser, style, plan.request.name) }];
    if (parent) {
      // On the run's backbone, which may be a local copy of the one that the parent names.
      const inherited = await this.paraphraser(readAdapterWeights(parent.path));
      outputs.push({ name: 'parent', outputs: await offered(inherited, parent.metadata.style, parent.name) });
    }
    const { systems } = scoreSystems(
      sources,
      records.map(({ targets }) => targets),
      outputs,
    );
    const heldOut = (
      name: string,
      { bleu4, selfBleu, ibleu, copyRate }: ScoredSystem,
      loss?: number,
    ): Verdict['adapter'] => ({ name, bleu4, selfBleu, ibleu, copyRate, loss });
    const { bleu4, selfBleu, ibleu, copyRate, ibleuGains } = systems[0];
    const verdict = verdictOf(
      {
        heldOutPairs: records.length,
        adapter: heldOut(plan.request.name, systems[0], losses.loss),
        parent: parent && heldOut(parent.name, systems[1], losses.startLoss),
        copy: heldOut('copy', systems.at(-1)!),
        rejectedTargets,
      },
      ibleuGains.map(({ interval }) => interval),
    );
    return { style, scores: { bleu4, selfBleu, ibleu, copyRate }, verdict };
  }

  private async paraphraser(weights: Weights): Promise<Paraphraser> {
    const { backbone, shape, encoding } = this.start;
    return new Paraphraser(await loadGenerator(backbone, shape, this.context), weights, encoding);
  }
}
