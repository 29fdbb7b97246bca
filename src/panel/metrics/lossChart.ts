import {
  Chart,
  type ChartDataset,
  type ChartOptions,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import { count } from '../../protocol/format';
import type { DrawnRun } from '../../protocol/panel';
import { RUN_COLORS } from '../../protocol/runColors';
import { figureTable } from '../controls';
import { type Content, h, type Part, region } from '../dom';
import { loss } from '../format';
import { type CurveName, type LossLine, lossLines, valuesByStep } from './lossLines';
import { onThemeChange, themeValue } from './theme';

Chart.register(LineController, LineElement, PointElement, LinearScale, Tooltip);

// More dots than this on a line run together.
const MAX_DOTS = 25;

export function lossChart(curve: CurveName, title: string): Part<DrawnRun[]> {
  let runs: DrawnRun[] = [];
  let lines: LossLine[] = [];
  const canvas = h('canvas', { role: 'img' });
  const chart = new Chart(canvas, {
    type: 'line',
    data: { datasets: [] as ChartDataset<'line'>[] },
    options: options(runs),
  });
  const legend = h('ul', { class: 'legend' });
  const table = region<LossLine[]>(h('div'), (shown) => numbers(title, shown));
  const details = h('details', { ontoggle: drawTable }, h('summary', {}, 'Show as a table'), table.element);

  function drawChart(): void {
    chart.options = options(runs);
    chart.data.datasets = [...(curve === 'validation' ? runs.flatMap(bestMark) : []), ...lines.map(dataset)];
    chart.update();
    canvas.ariaLabel = `${title}. ${lines.map(describe).join(' ')}`;
  }

  function drawTable(): void {
    if (!details.open) return;
    const scrolled = table.element.firstElementChild?.scrollTop ?? 0;
    table.update(lines);
    table.element.firstElementChild?.scrollTo({ top: scrolled });
  }

  onThemeChange(drawChart);
  return {
    element: h(
      'figure',
      { class: 'stack' },
      h('figcaption', {}, h('h2', {}, title)),
      h('div', { class: 'plot' }, canvas),
      legend,
      details,
    ),
    update(drawn) {
      if (JSON.stringify(drawn) === JSON.stringify(runs)) return;
      runs = drawn;
      lines = lossLines(runs, curve);
      drawChart();
      drawTable();
      legend.replaceChildren(...lines.map(legendItem), ...legendNotes(runs, curve));
    },
  };
}

function dataset({ label, color, dashed, points }: LossLine): ChartDataset<'line'> {
  return {
    label,
    data: points,
    borderColor: themeValue(color),
    backgroundColor: themeValue(color),
    borderWidth: 1.5,
    borderDash: dashed ? [4, 3] : [],
    borderJoinStyle: 'round',
    clip: false,
    pointRadius: points.length > MAX_DOTS ? 0 : 1.5,
  };
}

function bestMark({ label, best }: DrawnRun, index: number): ChartDataset<'line'>[] {
  if (!best) return [];
  return [
    {
      label: `${label}, best checkpoint`,
      data: [{ x: best.step, y: best.loss }],
      borderColor: themeValue(RUN_COLORS[index]),
      backgroundColor: 'transparent',
      pointRadius: 6,
      pointHoverRadius: 6,
      pointBorderWidth: 1.5,
      clip: false,
    },
  ];
}

function options(runs: DrawnRun[]): ChartOptions<'line'> {
  const font = { family: themeValue('font-family'), size: 11 };
  const color = themeValue('descriptionForeground');
  const rule = `color-mix(in srgb, ${themeValue('foreground')} 14%, transparent)`;
  const hoverText = themeValue('editorHoverWidget-foreground');
  return {
    animation: false,
    maintainAspectRatio: false,
    parsing: false,
    locale: 'en',
    interaction: { mode: 'nearest', intersect: false },
    scales: {
      x: {
        type: 'linear',
        min: 0,
        // Both charts span the same steps.
        max: Math.max(
          1,
          ...runs
            .flatMap(({ training, validation }) => [training, validation])
            .map(({ points }) => points.at(-1)?.step ?? 0),
        ),
        title: { display: true, text: 'Step', color, font, padding: 0 },
        ticks: { color, font, precision: 0, maxTicksLimit: 7, maxRotation: 0, includeBounds: false },
        grid: { display: false },
        border: { color: rule },
      },
      y: { ticks: { color, font, maxTicksLimit: 6 }, grid: { color: rule }, border: { display: false } },
    },
    plugins: {
      tooltip: {
        backgroundColor: themeValue('editorHoverWidget-background'),
        borderColor: themeValue('editorHoverWidget-border'),
        borderWidth: 1,
        cornerRadius: 3,
        displayColors: false,
        titleColor: hoverText,
        bodyColor: hoverText,
        titleFont: font,
        bodyFont: font,
        callbacks: {
          title: ([item]) => `Step ${item.label}`,
          label: ({ dataset, parsed }) => `${dataset.label}: ${loss(parsed.y ?? undefined)}`,
        },
      },
    },
  };
}

function describe({ label, points }: LossLine): string {
  const ends = [points[0], points.at(-1)].map((point) => point && `${loss(point.y)} at step ${count(point.x)}`);
  return points.length === 0 ? `${label}: no values yet.` : `${label}: from ${ends.join(' to ')}.`;
}

function legendItem({ label, color, dashed }: LossLine): HTMLElement {
  const swatch = h('span', { class: dashed ? 'swatch dashed' : 'swatch' });
  swatch.style.color = `var(--vscode-${color})`;
  return h('li', {}, swatch, label);
}

function legendNotes(runs: DrawnRun[], curve: CurveName): HTMLElement[] {
  const averaged = Math.max(...runs.map((run) => run[curve].valuesPerPoint));
  const marked = curve === 'validation' && runs.some((run) => run.best);
  return [
    ...(marked ? [h('li', { class: 'muted' }, h('span', { class: 'swatch ring' }), 'Best checkpoint')] : []),
    ...(averaged > 1 ? [h('li', { class: 'muted' }, `A point is the mean of up to ${count(averaged)} values`)] : []),
  ];
}

function numbers(title: string, lines: LossLine[]): Content {
  return figureTable(
    `${title} by step`,
    ['Step', ...lines.map(({ label }) => label)],
    valuesByStep(lines).map(([step, values]) => [count(step), ...values.map(loss)]),
  );
}
