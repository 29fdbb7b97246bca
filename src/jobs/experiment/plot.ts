// One panel for each table and metric: curves where every arm has sizes, and otherwise a row of dots for each arm.
import type { ExperimentRow, ExperimentTable } from '../../protocol/experiments';
import { asText, groupsOf, labelOf, meanOf, METRIC_NAMES, pointsOf } from './points';
import type { Metric, Spec } from './spec';

/** From Okabe and Ito's palette, which readers with any common color blindness can tell apart. */
const COLORS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const [INK, GRID] = ['#333', '#e3e3e3'];
const DASHED = { 'stroke-dasharray': '5 4' };
const [PANEL_WIDTH, AXIS_LENGTH, LINE, CHARACTER] = [600, 220, 22, 7];

interface Point {
  row: ExperimentRow;
  mean: number;
  low: number;
  high: number;
  paper?: number;
}

interface Panel {
  points: Point[];
  copy?: number;
  ticks: number[];
}

interface Drawing {
  marks: string[];
  height: number;
}

export function plotOf(spec: Spec, tables: ExperimentTable[]): string {
  const key =
    'Dots: mean of seeds. Bars: span of their 95% intervals (of their values, for loss). ' +
    (Object.values(spec.arms).some(({ paper }) => paper) ? 'Rings: the paper.' : '');
  const marks = [
    text(16, 26, spec.title, { 'font-size': 15, 'font-weight': 'bold' }),
    text(16, 46, key, { 'font-size': 11 }),
  ];
  let top = 80;
  for (const table of tables) {
    const draw = table.rows.every(({ size }) => size !== undefined) ? curves : dots;
    const heights = spec.plot.map((metric, column) => {
      const drawing = draw(panelOf(table, metric, spec));
      const title = text(16, 0, `${METRIC_NAMES[metric]} on ${table.corpus}`, { 'font-weight': 'bold' });
      marks.push(
        element('g', { transform: `translate(${column * PANEL_WIDTH} ${top})` }, [title, ...drawing.marks].join('\n')),
      );
      return drawing.height;
    });
    top += Math.max(...heights) + LINE;
  }
  const size = { width: spec.plot.length * PANEL_WIDTH, height: top - LINE / 2 };
  const style = { 'font-family': 'sans-serif', 'font-size': 12, fill: INK };
  const page = { xmlns: 'http://www.w3.org/2000/svg', ...size, viewBox: `0 0 ${size.width} ${size.height}`, ...style };
  return `${element('svg', page, [element('rect', { ...size, fill: 'white' }), ...marks].join('\n'))}\n`;
}

function panelOf(table: ExperimentTable, metric: Metric, { arms }: Spec): Panel {
  const points = pointsOf(table).map((seeds): Point => {
    const bounds = seeds.flatMap((row) => (metric === 'loss' ? row.loss : row.intervals[metric]));
    const paper: Partial<Record<Metric, number>> = arms[seeds[0].arm].paper ?? {};
    return {
      row: seeds[0],
      mean: meanOf(seeds, metric),
      low: Math.min(...bounds),
      high: Math.max(...bounds),
      paper: paper[metric],
    };
  });
  const copy = metric === 'loss' ? undefined : table.copy[metric];
  const values = [copy, ...points.flatMap(({ mean, low, high, paper }) => [mean, low, high, paper])];
  return { points, copy, ticks: ticksOver(values.filter((value) => value !== undefined)) };
}

/** Round numbers, from at most the least value to at least the greatest. */
export function ticksOver(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || 1) / 6;
  const step = [1, 2, 5, 10]
    .map((factor) => factor * 10 ** Math.floor(Math.log10(rough)))
    .find((size) => size >= rough)!;
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  return Array.from({ length: count + 1 }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

function along(ticks: number[], from: number, to: number): (value: number) => number {
  return (value) => from + ((to - from) * (value - ticks[0])) / (ticks.at(-1)! - ticks[0]);
}

function dots({ points, copy, ticks }: Panel): Drawing {
  const left = 28 + CHARACTER * Math.max(...points.map(({ row }) => labelOf(row).length));
  const bottom = LINE * (points.length + 1);
  const x = along(ticks, left, PANEL_WIDTH - 30);
  const centered = { 'text-anchor': 'middle' };
  const marks = ticks.flatMap((tick) => [
    line(x(tick), LINE, x(tick), bottom, GRID),
    text(x(tick), bottom + 16, tick, centered),
  ]);
  if (copy !== undefined)
    marks.push(line(x(copy), LINE, x(copy), bottom, INK, DASHED), text(x(copy), LINE - 5, 'copy', centered));
  points.forEach(({ row, mean, low, high, paper }, index) => {
    const y = LINE * (index + 1.5);
    marks.push(text(left - 12, y + 4, labelOf(row), { 'text-anchor': 'end' }));
    marks.push(line(x(low), y, x(high), y, COLORS[0]), dot(x(mean), y, { fill: COLORS[0] }));
    if (paper !== undefined) marks.push(dot(x(paper), y, { fill: 'none', stroke: COLORS[1], 'stroke-width': 1.5 }));
  });
  return { marks, height: bottom + 16 + LINE };
}

function curves({ points, copy, ticks }: Panel): Drawing {
  const arms = groupsOf(points, ({ row }) => [row.arm]);
  const sizes = [...new Set(points.map(({ row }) => row.size!))].sort((a, b) => a - b);
  const [left, right] = [60, PANEL_WIDTH - 50 - CHARACTER * Math.max(4, ...points.map(({ row }) => row.arm.length))];
  const bottom = 16 + AXIS_LENGTH;
  const y = along(ticks, bottom, 16);
  // Sizes grow by factors and may start at zero, so they are spaced evenly.
  const x = (size: number): number => left + ((right - left) * (sizes.indexOf(size) + 0.5)) / sizes.length;
  const marks = [
    ...ticks.flatMap((tick) => [
      line(left, y(tick), right, y(tick), GRID),
      text(left - 8, y(tick) + 4, tick, { 'text-anchor': 'end' }),
    ]),
    ...sizes.map((size) => text(x(size), bottom + 18, size.toLocaleString('en'), { 'text-anchor': 'middle' })),
    text((left + right) / 2, bottom + 36, 'Pairs', { 'text-anchor': 'middle' }),
  ];
  const legend = (place: number, name: string, color: string, style = {}): string[] => {
    const level = LINE * (place + 1);
    return [line(right + 12, level, right + 32, level, color, style), text(right + 38, level + 4, name)];
  };
  if (copy !== undefined)
    marks.push(line(left, y(copy), right, y(copy), INK, DASHED), ...legend(arms.length, 'copy', INK, DASHED));
  arms.forEach((own, index) => {
    const color = COLORS[index % COLORS.length];
    // Side by side, so that one arm's bar does not hide another's.
    const at = ({ row }: Point): number => x(row.size!) + 5 * (index - (arms.length - 1) / 2);
    own
      .sort((a, b) => at(a) - at(b))
      .forEach((point, place) => {
        const before = own[place - 1];
        if (before) marks.push(line(at(before), y(before.mean), at(point), y(point.mean), color));
        marks.push(
          line(at(point), y(point.low), at(point), y(point.high), color),
          dot(at(point), y(point.mean), { fill: color }),
        );
      });
    marks.push(...legend(index, own[0].row.arm, color));
  });
  return { marks, height: Math.max(bottom + 36, LINE * (arms.length + 1)) + LINE };
}

type Attributes = Record<string, string | number>;

function line(x1: number, y1: number, x2: number, y2: number, stroke: string, style: Attributes = {}): string {
  return element('line', { x1, y1, x2, y2, stroke, 'stroke-width': stroke === GRID ? 1 : 1.5, ...style });
}

function dot(cx: number, cy: number, style: Attributes): string {
  return element('circle', { cx, cy, r: 4, ...style });
}

function text(x: number, y: number, content: string | number, style: Attributes = {}): string {
  return element('text', { x, y, ...style }, asText(String(content)));
}

function element(name: string, attributes: Attributes, content = ''): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === 'number' ? +value.toFixed(1) : value}"`,
  );
  return `<${name}${written.join('')}>${content}</${name}>`;
}
