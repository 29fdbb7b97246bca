import { RUN_COLORS } from '../../protocol/runColors';
import type { RunSummary } from '../../protocol/runs';
import { type Content, h, type Part, region } from '../dom';
import { moment } from '../format';
import { sends } from '../host';
import { icon } from '../icons';
import { STATUSES } from './runStatus';

type Listed = Pick<RunSummary, 'id' | 'name' | 'status' | 'created'>;

interface RunListState {
  runs: Listed[];
  /** Ids, the shown run's first. */
  drawn: string[];
}

export function runList(): Part<RunListState> {
  const list = region<RunListState>(h('ul'), ({ runs, drawn }) => runs.map((run) => item(run, drawn)));
  return {
    element: h(
      'nav',
      { class: 'runs stack', 'aria-label': 'Runs' },
      h(
        'div',
        { class: 'row' },
        h('h2', { class: 'grow' }, 'Runs'),
        h('span', { class: 'muted overlay-heading' }, 'Overlay'),
      ),
      list.element,
    ),
    // The step is left out, or the list would be redrawn all through a run.
    update: ({ runs, drawn }) =>
      list.update({ runs: runs.map(({ id, name, status, created }) => ({ id, name, status, created })), drawn }),
  };
}

function item({ id, name, status, created }: Listed, drawn: string[]): Content {
  const place = drawn.indexOf(id);
  const unreadable = status === 'unreadable';
  const detail = [STATUSES[status].label, moment(created)].filter(Boolean).join(' · ');
  return h(
    'li',
    { class: place === 0 && 'shown' },
    h(
      'button',
      {
        type: 'button',
        title: name,
        disabled: unreadable,
        'aria-current': place === 0 && 'true',
        'data-key': `show ${id}`,
        onclick: sends({ type: 'show', id }),
      },
      icon(STATUSES[status].icon),
      h('span', { class: 'name' }, name),
      h('span', { class: 'detail' }, detail),
    ),
    place !== 0 &&
      !unreadable &&
      h('input', {
        type: 'checkbox',
        checked: place > 0,
        disabled: place < 0 && drawn.length >= RUN_COLORS.length,
        'aria-label': `Overlay ${name}, ${detail}`,
        'data-key': `overlay ${id}`,
        onchange: sends({ type: 'overlay', id, on: place < 0 }),
      }),
  );
}
