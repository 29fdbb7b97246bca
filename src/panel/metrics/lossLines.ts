import type { DrawnRun } from '../../protocol/panel';
import { RUN_COLORS } from '../../protocol/runColors';

export type CurveName = 'training' | 'validation';

export interface LossLine {
  label: string;
  color: string;
  dashed: boolean;
  points: { x: number; y: number }[];
}

/** One line for each run. Meta-training has two: after adaptation, and dashed, before it. */
export function lossLines(runs: DrawnRun[], curve: CurveName): LossLine[] {
  return runs.flatMap((run, index) => {
    const color = RUN_COLORS[index % RUN_COLORS.length];
    const after = run[curve].points.map(({ step, loss }) => ({ x: step, y: loss }));
    const before = run[curve].points.flatMap(({ step, lossBefore }) =>
      lossBefore === undefined ? [] : [{ x: step, y: lossBefore }],
    );
    if (before.length === 0) return [{ label: run.label, color, dashed: false, points: after }];
    return [
      { label: `${run.label}, before adaptation`, color, dashed: true, points: before },
      { label: `${run.label}, after adaptation`, color, dashed: false, points: after },
    ];
  });
}

/** A row for each step that any line has, with each line's value there. */
export function valuesByStep(lines: LossLine[]): [step: number, values: (number | undefined)[]][] {
  const values = lines.map(({ points }) => new Map(points.map(({ x, y }) => [x, y])));
  const steps = [...new Set(values.flatMap((line) => [...line.keys()]))].sort((a, b) => a - b);
  return steps.map((step) => [step, values.map((line) => line.get(step))]);
}
