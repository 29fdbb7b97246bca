import type { CompareState } from '../../protocol/panel';
import { notice, progressBar } from '../controls';
import { h, type Part, region } from '../dom';
import { percent } from '../format';
import { exampleList } from './examples';
import { compareForm } from './form';
import { drawRewrites } from './rewrites';
import { drawScores } from './scores';

const HINTS = {
  text: 'Select a sentence in an editor or type one, and see how each adapter rewrites it.',
  file: 'Score each adapter against your own rewrites. Use pairs that none of them was trained on.',
};

export function compareView(): Part<CompareState> {
  const form = compareForm();
  const activity = region<Pick<CompareState, 'progress' | 'problem'>>(
    h('div', { class: 'stack' }),
    ({ progress, problem }) => [
      problem && notice('error', problem),
      progress && [
        progressBar(progress.stage, progress.done, progress.total),
        h(
          'p',
          { class: 'muted' },
          progress.stage,
          !!progress.total && ` (${percent((progress.done ?? 0) / progress.total)})`,
        ),
      ],
    ],
  );
  const hint = h('p', { class: 'muted hint' });
  const rewrites = region(
    h('section', { class: 'columns', 'aria-label': 'Rewrites', 'aria-live': 'polite' }),
    drawRewrites,
  );
  const scores = region(h('div', { class: 'stack loose' }), drawScores);
  const examples = exampleList();
  const fileResults = h('div', { class: 'stack loose' }, scores.element, examples.element);

  return {
    element: h('main', { class: 'stack loose' }, form.element, activity.element, hint, rewrites.element, fileResults),
    update(state) {
      const {
        form: { mode },
        progress,
        problem,
        onText,
        onFile,
      } = state;
      form.update(state);
      activity.update({ progress, problem });
      rewrites.element.hidden = mode !== 'text' || !onText;
      fileResults.hidden = mode !== 'file' || !onFile;
      hint.hidden = !(rewrites.element.hidden && fileResults.hidden) || !!progress || !!problem;
      hint.textContent = HINTS[mode];
      if (onText) rewrites.update(onText);
      if (onFile) {
        const { summary, examples: page } = onFile;
        scores.update(summary);
        examples.update({ page, adapters: summary.systems.slice(0, -1).map(({ name }) => name) });
      }
    },
  };
}
