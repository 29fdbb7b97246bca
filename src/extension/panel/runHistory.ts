import type { Curve, DrawnRun, LossPoint, ShownRun } from '../../protocol/panel';
import type { RunEvent } from '../../protocol/runs';
import { mean } from './mean';

type EventOf<Type> = Extract<RunEvent, { type: Type }>;

// About one for each pixel of a chart.
const MAX_POINTS = 400;

/** What a run's log has said so far. */
export class RunHistory {
  finished?: EventOf<'finished'>;
  private started?: EventOf<'started'>;
  private readonly steps: EventOf<'step'>[] = [];
  private readonly validations: EventOf<'validation'>[] = [];
  private readonly samples: EventOf<'samples'>[] = [];
  private curves?: Omit<DrawnRun, 'id' | 'label'>;

  add(event: RunEvent): void {
    this.curves = undefined;
    switch (event.type) {
      case 'started':
        this.started = event;
        // A resumed run does again what came after its checkpoint.
        for (const events of [this.steps, this.validations, this.samples]) dropFrom(events, event.step + 1);
        break;
      case 'step':
        return append(this.steps, event);
      case 'validation':
        return append(this.validations, event);
      case 'samples':
        return append(this.samples, event);
      case 'finished':
        this.finished = event;
    }
  }

  get sampleCount(): number {
    return this.samples.length;
  }

  drawing(): Omit<DrawnRun, 'id' | 'label'> {
    return (this.curves ??= {
      training: curveOf(this.steps),
      validation: curveOf(this.validations),
      best: this.validations.findLast(({ best }) => best),
    });
  }

  /** With the latest samples, unless an earlier set is asked for. */
  details(sampleIndex = Infinity): Pick<ShownRun, 'started' | 'latest' | 'best' | 'samples' | 'verdict'> {
    const index = Math.max(0, Math.min(sampleIndex, this.sampleCount - 1));
    return {
      started: this.started,
      latest: this.steps.at(-1),
      best: this.drawing().best,
      samples: this.samples[index] && { ...this.samples[index], index, count: this.sampleCount },
      verdict: this.finished?.verdict,
    };
  }
}

function dropFrom(events: { step: number }[], step: number): void {
  events.length = events.findLastIndex((event) => event.step < step) + 1;
}

function append<Event extends { step: number }>(events: Event[], event: Event): void {
  dropFrom(events, event.step);
  events.push(event);
}

function curveOf(values: LossPoint[]): Curve {
  const valuesPerPoint = Math.max(1, Math.ceil(values.length / MAX_POINTS));
  const points: LossPoint[] = [];
  for (let start = 0; start < values.length; start += valuesPerPoint) {
    const group = values.slice(start, start + valuesPerPoint);
    const before = group.map(({ lossBefore }) => lossBefore).filter((value) => value !== undefined);
    points.push({
      step: group[group.length - 1].step,
      loss: mean(group.map(({ loss }) => loss)),
      lossBefore: before.length > 0 ? mean(before) : undefined,
    });
  }
  return { points, valuesPerPoint };
}
