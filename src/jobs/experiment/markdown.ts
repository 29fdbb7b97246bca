import type { Interval, ScoredSystem } from '../../protocol/comparison';
import type { ExperimentRow, ExperimentTable } from '../../protocol/experiments';
import { signed } from '../../protocol/format';
import { asText, labelOf, meanOf, METRIC_NAMES, pointsOf } from './points';
import { PLOTTED, type Metric, type Spec } from './spec';

type Cells = Partial<Record<Metric | 'label' | 'seed' | 'gain' | 'rates' | 'time', string>>;

const [, ...AFTER_GAIN] = PLOTTED;
const COLUMNS = ['label', 'seed', 'ibleu', 'gain', ...AFTER_GAIN, 'rates', 'time'] as const;
const HEADER: Cells = {
  ...METRIC_NAMES,
  label: 'Arm',
  seed: 'Seed',
  gain: 'iBLEU over copy',
  rates: 'Learning rates',
  time: 'Training',
};

export function markdownOf(spec: Spec, tables: ExperimentTable[], unfinished: string[]): string {
  const blocks = [
    `# ${asText(spec.title)}`,
    spec.notes && asText(spec.notes),
    `Backbone ${asText(spec.backbone)}, at scale ${spec.scale}. ` +
      'Scores are of the top beam, with 95% bootstrap intervals over the test sentences. ' +
      'Learning rates and training time are those of the winning trial of each stage.',
    ...tables.flatMap((table) => sectionOf(table, spec)),
    unfinished.length > 0 && `Not finished: ${unfinished.join(', ')}.`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function sectionOf(table: ExperimentTable, spec: Spec): string[] {
  const { corpus, sentences, lowerCasedWords, copy, signature, warnings } = table;
  const rows = pointsOf(table).flatMap((seeds): Cells[] => {
    const label = labelOf(seeds[0]);
    const paper: Partial<Record<Metric, number>> | undefined = spec.arms[seeds[0].arm].paper;
    return [
      ...seeds.map(measuredCells),
      ...(seeds.length > 1 ? [{ label, seed: 'mean', ...scoreCells((metric) => meanOf(seeds, metric)) }] : []),
      ...(paper ? [{ label: `*${label}, in the paper*`, ...scoreCells((metric) => paper[metric]) }] : []),
    ];
  });
  const rule = Object.fromEntries(COLUMNS.map((column) => [column, column === 'label' ? '---' : '---:']));
  const lines = [HEADER, rule, { label: 'copy', ...systemCells(copy) }, ...rows].map(
    (cells: Cells) => `| ${COLUMNS.map((column) => cells[column] ?? '').join(' | ')} |`,
  );
  const cut = lowerCasedWords ? `, lower-cased and cut to ${lowerCasedWords} words` : '';
  return [
    `## ${corpus}`,
    `Test sentences: ${sentences.toLocaleString('en')}${cut}. \`${signature}\``,
    ...warnings,
    lines.join('\n'),
    table.rows.flatMap((row) => contrastOf(row, table, spec)).join('\n'),
  ];
}

function measuredCells(row: ExperimentRow): Cells {
  const rates = row.stages.map(
    ({ learningRate, innerLearningRate }) =>
      learningRate.toExponential() + (innerLearningRate ? ` (inner ${innerLearningRate.toExponential()})` : ''),
  );
  return {
    label: labelOf(row),
    seed: String(row.seed),
    ...systemCells(row),
    gain: gainOver('copy', row),
    rates: rates.join(', '),
    time: row.stages
      .map(({ seconds }) => (seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`))
      .join(' + '),
  };
}

function systemCells(system: Omit<ScoredSystem, 'outputs'> & { loss?: number }): Cells {
  const { ibleu, bleu4, intervals } = system;
  return {
    ...scoreCells((metric) => system[metric]),
    ibleu: withInterval(ibleu, intervals.ibleu),
    bleu4: withInterval(bleu4, intervals.bleu4),
  };
}

function scoreCells(valueOf: (metric: Metric) => number | undefined): Cells {
  return Object.fromEntries(PLOTTED.map((metric) => [metric, valueOf(metric)?.toFixed(metric === 'loss' ? 3 : 1)]));
}

/** Against the arm that the spec names, at the same size and, where it has it, the same seed. */
function contrastOf(row: ExperimentRow, { rows }: ExperimentTable, spec: Spec): string[] {
  const others = rows.filter(({ arm, size }) => arm === spec.arms[row.arm].against && size === row.size);
  const other = others.find(({ seed }) => seed === row.seed) ?? others.at(0);
  if (!other) return [];
  const sides = `${labelOf(row)} (seed ${row.seed}) over ${other.arm} (seed ${other.seed})`;
  return [`- ${sides}: iBLEU ${gainOver(other.name, row)}, test loss ${signed(row.loss - other.loss, 3)}`];
}

function gainOver(name: string, { ibleuGains }: ExperimentRow): string {
  const { gain, interval } = ibleuGains.find(({ over }) => over === name)!;
  return withInterval(gain, interval, signed);
}

function withInterval(
  value: number,
  [low, high]: Interval,
  show = (score: number): string => score.toFixed(1),
): string {
  return `${show(value)} (${show(low)} to ${show(high)})`;
}
