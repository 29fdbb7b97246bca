import type { Engine, Program, Values } from '../engines/engine';
import { gradients, hessianVectorProducts } from '../graph/gradients';
import { input } from '../graph/ops';
import type { Tensor } from '../graph/tensor';
import type { Backbone } from '../models/backbone';
import type { Example } from '../models/encoding';
import { lossFeeds, summedLoss } from '../models/loss';
import { groupsWithin } from '../models/packing';
import { Parameters } from '../models/parameters';
import type { AdapterShape } from '../protocol/adapters';
import { throwIfCancelled } from '../protocol/errors';
import { Layout, type Vector } from './layout';

export interface LossAndGradient {
  loss: number;
  gradient: Vector;
}

/** The mean loss over the target tokens of some examples, as a function of the trainable weights. */
export interface Objective {
  loss(weights: Vector, examples: Example[]): Promise<number>;
  gradient(weights: Vector, examples: Example[]): Promise<LossAndGradient>;
  hessianTimes(weights: Vector, examples: Example[], direction: Vector): Promise<Vector>;
}

/** Source and target tokens in one pass. A larger batch is split and its results summed, which bounds memory. */
const TOKEN_BUDGETS = { loss: 1000, gradient: 1000, hessian: 400 };
type Quantity = keyof typeof TOKEN_BUDGETS;

const DIRECTION = 'direction.';

export interface ObjectiveOptions {
  /** Float32 throughout. Second derivatives always are. */
  exact?: boolean;
  signal?: AbortSignal;
}

export class BackboneObjective implements Objective {
  readonly layout: Layout;
  readonly parameters: Parameters;
  private readonly summed: Tensor;
  private readonly programs = new Map<Quantity, Program>();

  constructor(
    private readonly engine: Engine,
    private readonly backbone: Backbone,
    shape: AdapterShape,
    private readonly options: ObjectiveOptions = {},
  ) {
    this.parameters = new Parameters(backbone.weights.file, shape);
    this.summed = summedLoss(backbone.architecture, this.parameters);
    this.layout = new Layout(this.parameters.trainable);
  }

  async loss(weights: Vector, examples: Example[]): Promise<number> {
    return this.average('loss', this.layout.feeds(weights), examples);
  }

  async gradient(weights: Vector, examples: Example[]): Promise<LossAndGradient> {
    const gradient = new Float32Array(this.layout.size);
    return { loss: await this.average('gradient', this.layout.feeds(weights), examples, gradient), gradient };
  }

  async hessianTimes(weights: Vector, examples: Example[], direction: Vector): Promise<Vector> {
    const product = new Float32Array(this.layout.size);
    await this.average(
      'hessian',
      { ...this.layout.feeds(weights), ...this.layout.feeds(direction, DIRECTION) },
      examples,
      product,
    );
    return product;
  }

  /** Gives the memory back. The objective still works afterwards. */
  async release(): Promise<void> {
    for (const program of this.programs.values()) await program.dispose();
    this.programs.clear();
  }

  /** Returns the mean loss, and adds the mean of the other outputs to `total`. */
  private async average(quantity: Quantity, feeds: Values, examples: Example[], total?: Vector): Promise<number> {
    const program = await this.program(quantity);
    const tokensOf = ({ source, target }: Example): number => source.length + target.length;
    const tokens = examples.reduce((count, { target }) => count + target.length, 0);
    let loss = 0;
    for (const group of groupsWithin(
      examples.toSorted((a, b) => tokensOf(a) - tokensOf(b)),
      TOKEN_BUDGETS[quantity],
      tokensOf,
    )) {
      throwIfCancelled(this.options.signal);
      const results = await program.run({ ...feeds, ...lossFeeds(this.backbone.architecture, group) });
      loss += results.loss.data[0] / tokens;
      if (total) this.layout.accumulate(total, results, 1 / tokens);
    }
    return loss;
  }

  private async program(quantity: Quantity): Promise<Program> {
    const program =
      this.programs.get(quantity) ??
      (await this.engine.compile(this.outputs(quantity), {
        weights: this.backbone.weights,
        exact: this.options.exact || quantity === 'hessian',
      }));
    this.programs.set(quantity, program);
    return program;
  }

  private outputs(quantity: Quantity): Record<string, Tensor> {
    if (quantity === 'loss') return { loss: this.summed };
    const trainable = [...this.parameters.trainable];
    const variables = trainable.map(([, { tensor }]) => tensor);
    const derived =
      quantity === 'gradient'
        ? gradients(this.summed, variables)
        : hessianVectorProducts(
            this.summed,
            variables,
            trainable.map(([name, { shape }]) => input(DIRECTION + name, shape)),
          );
    return { loss: this.summed, ...Object.fromEntries(trainable.map(([name], index) => [name, derived[index]])) };
  }
}
