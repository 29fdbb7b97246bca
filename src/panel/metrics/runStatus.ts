import { count, duration } from '../../protocol/format';
import type { ShownRun } from '../../protocol/panel';
import type { RunStatus } from '../../protocol/runs';
import { button, labelled, notice, progressBar } from '../controls';
import { type Content, h, type Part, region } from '../dom';
import { loss, moment, score } from '../format';
import { sends } from '../host';
import type { IconName } from '../icons';

export const STATUSES: Record<RunStatus, { label: string; icon: IconName }> = {
  running: { label: 'Running', icon: 'busy' },
  finished: { label: 'Finished', icon: 'pass' },
  stopped: { label: 'Stopped', icon: 'paused' },
  interrupted: { label: 'Interrupted', icon: 'warning' },
  failed: { label: 'Failed', icon: 'error' },
  unreadable: { label: 'Unreadable', icon: 'warning' },
};

type Heading = Pick<ShownRun, 'id' | 'name' | 'kind' | 'status' | 'created' | 'problem' | 'pending'>;

/** The heading is apart from the figures, so that its button isn't replaced under the pointer at every step. */
export function runStatus(): Part<ShownRun | undefined> {
  const heading = region(h('div', { class: 'stack' }), drawHeading);
  const figures = region(h('div', { class: 'stack' }), drawFigures);
  const announcement = region<string>(h('div', { class: 'unseen', role: 'status' }), (text) => text);
  const element = h('header', { class: 'stack' }, heading.element, figures.element, announcement.element);
  return {
    element,
    update(run) {
      element.hidden = !run;
      if (!run) return;
      const { id, name, kind, status, created, problem, pending } = run;
      heading.update({ id, name, kind, status, created, problem, pending });
      figures.update(run);
      announcement.update(`${name}: ${STATUSES[status].label}`);
    },
  };
}

function drawHeading(run: Heading): Content {
  const { name, kind, status, created, problem } = run;
  return [
    h(
      'div',
      { class: 'row' },
      h(
        'div',
        { class: 'grow' },
        h('div', { class: 'row' }, h('h1', {}, name), h('span', { class: 'badge status' }, STATUSES[status].label)),
        h(
          'p',
          { class: 'muted' },
          `${kind === 'meta-train' ? 'Meta-training' : 'Fine-tuning'}, started ${moment(created)}`,
        ),
      ),
      action(run),
    ),
    status === 'failed' && notice('error', problem),
    status === 'interrupted' &&
      notice('warning', 'Its process ended without warning. Resume goes on from the last checkpoint.'),
  ];
}

function action({ id, status, pending }: Heading): Content {
  const options = { key: 'action', disabled: pending };
  if (status === 'finished') return undefined;
  if (status === 'running') return button(pending ? 'Stopping…' : 'Stop', sends({ type: 'stop', id }), options);
  return button(pending ? 'Resuming…' : 'Resume', sends({ type: 'resume', id }), {
    ...options,
    primary: status !== 'failed',
  });
}

function drawFigures({ status, step, totalSteps, started, latest, best }: ShownRun): Content {
  const running = status === 'running';
  if (!started) return running && [progressBar('Training'), h('p', { class: 'muted' }, 'Loading the model…')];
  return [
    running && progressBar('Training', step, totalSteps),
    h(
      'dl',
      { class: 'facts' },
      labelled(
        'Step',
        `${count(step)} of ${count(totalSteps)}`,
        status === 'finished' && step < totalSteps && ', ended early',
      ),
      running && latest && labelled('Time left', step < totalSteps ? duration(latest.secondsLeft) : 'Finishing'),
      latest && labelled('Speed', `${score(latest.pairsPerSecond)} pairs/s`),
      best && labelled('Best checkpoint', `Step ${count(best.step)}, loss ${loss(best.loss)}`),
      labelled('Pairs', `${count(started.trainPairs)} training, ${count(started.validPairs)} validation`),
      labelled('Device', started.device),
    ),
  ];
}
