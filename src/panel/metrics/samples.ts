import { count } from '../../protocol/format';
import type { SampleRewrites, ShownRun } from '../../protocol/panel';
import { labelled } from '../controls';
import { diffText } from '../diffText';
import { h, type Part, region } from '../dom';
import { host } from '../host';

/** The user's own sentences as the adapter rewrote them, with a slider that goes back through the run. */
export function sampleRewrites(): Part<ShownRun | undefined> {
  let id = '';
  let dragging = false;
  const slider = h('input', {
    type: 'range',
    min: 0,
    'aria-label': 'Step of the sample rewrites',
    oninput: () => host.postMessage({ type: 'samples', id, index: slider.valueAsNumber }),
    onpointerdown: () => (dragging = true),
    onpointerup: () => (dragging = false),
  });
  const step = h('span', { class: 'muted sample-step' });
  const list = region<SampleRewrites['samples']>(h('div'), (samples) =>
    samples.map(({ source, target, rewrite }) =>
      h(
        'dl',
        { class: 'sample' },
        labelled('Source', source),
        labelled('Yours', target),
        labelled(
          'Adapter',
          diffText(source, rewrite),
          rewrite === target && [' ', h('span', { class: 'badge' }, 'same as yours')],
        ),
      ),
    ),
  );
  const element = h(
    'section',
    { class: 'stack' },
    h('div', { class: 'row' }, h('h2', { class: 'grow' }, 'Your sentences, rewritten'), step, slider),
    list.element,
  );
  return {
    element,
    update(run) {
      const shown = run?.samples;
      element.hidden = !shown;
      if (!shown) return;
      id = run.id;
      step.textContent = slider.ariaValueText = `Step ${count(shown.step)}`;
      slider.hidden = shown.count < 2;
      slider.max = String(shown.count - 1);
      if (!dragging) slider.valueAsNumber = shown.index;
      list.update(shown.samples);
    },
  };
}
