import { differences } from '../../metrics/differences';
import type { Interval } from '../../protocol/comparison';
import { signed } from '../../protocol/format';
import type { ComparisonSummary, SystemScores } from '../../protocol/panel';
import { figureTable, notice } from '../controls';
import { type Content, h } from '../dom';
import { describeSample, SCORE_COLUMNS, systemLabels } from '../scoreColumns';

export function drawScores({ file, size, raw, signature, warnings, systems }: ComparisonSummary): Content {
  const labels = systemLabels(systems);
  return [
    h(
      'section',
      { class: 'stack scores' },
      h('div', { class: 'row' }, h('h2', {}, 'Scores'), h('span', { class: 'muted' }, describeSample(size, file, raw))),
      warnings.map((warning) => notice('warning', warning)),
      figureTable(
        'Scores',
        ['Adapter', ...SCORE_COLUMNS.map(({ label, meaning }) => h('abbr', { title: meaning }, label))],
        systems.map((system, index) => [
          labels[index],
          ...SCORE_COLUMNS.map(({ value, interval }) => [value(system), interval && h('small', {}, interval(system))]),
        ]),
      ),
      h(
        'p',
        { class: 'muted fine' },
        'Under each score is its 95% bootstrap interval. ',
        h('span', { class: 'signature' }, signature),
      ),
    ),
    h('section', { class: 'stack differences' }, h('h2', {}, 'Differences in iBLEU'), differenceTable(systems)),
  ];
}

function differenceTable(systems: SystemScores[]): Content {
  const rows = differences(systems, systemLabels(systems));
  const reach = Math.max(1, ...rows.flatMap(({ interval }) => interval.map(Math.abs)));
  return figureTable(
    'Differences in iBLEU',
    ['Pair', 'Difference', 'Paired 95% interval', 'Reading'],
    rows.map(({ pair, gain, interval, reading }) => [
      pair,
      signed(gain),
      [intervalBar(interval, reach), interval.map((end) => signed(end)).join(' to ')],
      reading,
    ]),
  );
}

/** The interval on an axis from -reach to +reach, whose zero is marked. */
function intervalBar([low, high]: Interval, reach: number): HTMLElement {
  const bar = h('span', { class: low > 0 || high < 0 ? 'clear' : undefined });
  bar.style.left = `${50 + (50 * low) / reach}%`;
  bar.style.width = `${(50 * (high - low)) / reach}%`;
  return h('span', { class: 'interval', 'aria-hidden': 'true' }, bar);
}
