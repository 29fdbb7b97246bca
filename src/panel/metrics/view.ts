import type { MetricsState } from '../../protocol/panel';
import type { RunSummary } from '../../protocol/runs';
import { button, notice } from '../controls';
import { h, type Part, region } from '../dom';
import { sends } from '../host';
import { lossChart } from './lossChart';
import { runList } from './runList';
import { runStatus } from './runStatus';
import { sampleRewrites } from './samples';
import { verdictCard } from './verdict';

export function metricsView(): Part<MetricsState> {
  const empty = h(
    'div',
    { class: 'empty', hidden: true },
    h('h1', {}, 'No training runs yet'),
    h('p', {}, 'Fine-tune an adapter on a few dozen pairs of sentences, and watch here as it learns your style.'),
    button('Fine-Tune Adapter on File…', sends({ type: 'fineTune' }), { primary: true }),
  );
  const unreadable = region<RunSummary[]>(h('div', { class: 'stack' }), (runs) =>
    runs.map(({ name, problem }) => notice('warning', 'Run ', h('strong', {}, name), ' is not drawn. ', problem)),
  );
  const status = runStatus();
  const verdict = verdictCard();
  const charts = [lossChart('training', 'Training loss'), lossChart('validation', 'Validation loss')];
  const chartRow = h(
    'div',
    { class: 'charts' },
    charts.map((chart) => chart.element),
  );
  const samples = sampleRewrites();
  const list = runList();
  const layout = h(
    'div',
    { class: 'metrics' },
    h('div', { class: 'stack loose' }, status.element, unreadable.element, verdict.element, chartRow, samples.element),
    list.element,
  );

  return {
    element: h('main', {}, empty, layout),
    update({ runs, shown, drawn }) {
      empty.hidden = runs.length > 0;
      layout.hidden = runs.length === 0;
      chartRow.hidden = drawn.length === 0;
      status.update(shown);
      unreadable.update(runs.filter((run) => run.status === 'unreadable'));
      verdict.update(shown);
      for (const chart of charts) chart.update(drawn);
      samples.update(shown);
      list.update({ runs, drawn: drawn.map(({ id }) => id) });
    },
  };
}
