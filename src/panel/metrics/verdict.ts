import { plural } from '../../protocol/format';
import type { ShownRun } from '../../protocol/panel';
import type { Verdict } from '../../protocol/runs';
import { button, figureTable } from '../controls';
import { type Content, h, type Part, region } from '../dom';
import { loss, score } from '../format';
import { sends } from '../host';
import { icon, type IconName } from '../icons';
import { BASELINE_LABEL } from '../scoreColumns';

const OUTCOMES: Record<Verdict['outcome'], { title: string; icon: IconName }> = {
  better: { title: 'The new adapter does better', icon: 'pass' },
  unclear: { title: 'No clear difference', icon: 'info' },
  worse: { title: 'The new adapter does worse', icon: 'warning' },
};

type Ending = Pick<ShownRun, 'id' | 'verdict' | 'active'>;

export function verdictCard(): Part<ShownRun | undefined> {
  const card = region(h('section', { class: 'card stack verdict', 'aria-label': 'Verdict' }), draw);
  return {
    element: card.element,
    update(run) {
      card.element.hidden = run?.status !== 'finished';
      if (run) card.update({ id: run.id, verdict: run.verdict, active: run.active });
    },
  };
}

function draw({ id, verdict, active }: Ending): Content {
  const outcome = verdict ? OUTCOMES[verdict.outcome] : { title: 'The adapter is saved', icon: 'pass' as const };
  return [
    h('h2', { class: 'row' }, icon(outcome.icon), outcome.title),
    verdict && evidence(verdict),
    h(
      'div',
      { class: 'row' },
      button(active ? 'Active' : 'Activate', sends({ type: 'activate', id }), {
        key: 'activate',
        primary: !active && verdict?.outcome !== 'worse',
        disabled: active,
      }),
      button('Compare', sends({ type: 'compareWithParent', id })),
    ),
  ];
}

function evidence({ summary, heldOutPairs, adapter, parent, copy }: Verdict): Content {
  const systems = [
    adapter,
    ...(parent ? [{ ...parent, name: `${parent.name} (parent)` }] : []),
    { ...copy, name: BASELINE_LABEL },
  ];
  return [
    h('p', { class: 'prose' }, summary),
    figureTable(
      'Scores on held-out pairs',
      [`On ${plural(heldOutPairs, 'held-out pair')}`, 'iBLEU', 'BLEU-4', 'Self-BLEU', 'Copies', 'Loss'],
      systems.map((system) => [
        system.name,
        score(system.ibleu),
        score(system.bleu4),
        score(system.selfBleu),
        `${score(system.copyRate)}%`,
        loss(system.loss),
      ]),
    ),
  ];
}
