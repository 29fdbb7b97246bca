import type { RewriteColumn, TextComparison } from '../../protocol/panel';
import { button, notice } from '../controls';
import { diffText } from '../diffText';
import { type Content, h } from '../dom';
import { percent } from '../format';
import { sends } from '../host';
import { icon } from '../icons';

export function drawRewrites(comparison: TextComparison): Content {
  return comparison.columns.map((column, index) =>
    h(
      'article',
      { class: 'card stack', 'aria-label': column.adapter },
      h('h2', {}, column.adapter),
      h('div', { class: 'stack grow' }, body(column, comparison.source)),
      column.rewrite !== undefined && footer(column, index, comparison),
    ),
  );
}

function body({ status, rewrite, notes }: RewriteColumn, source: string): Content {
  if (status === 'waiting') return h('p', { class: 'muted' }, 'Waiting…');
  if (status === 'working') return h('p', { class: 'muted row' }, icon('busy'), 'Rewriting…');
  if (status === 'failed') return notice('error', notes.join(' '));
  return [
    rewrite !== undefined && h('p', { class: 'rewrite' }, diffText(source, rewrite)),
    notes.map((note) => h('p', { class: 'muted' }, note)),
  ];
}

function footer(
  { adapter, change = 0, meaning = 0 }: RewriteColumn,
  column: number,
  { typed, applied }: TextComparison,
): Content {
  const verb = typed ? 'Insert' : 'Apply';
  const done = applied === column;
  return [
    h('p', { class: 'muted' }, `${percent(change)} changed · meaning score ${meaning.toFixed(2)}`),
    h(
      'div',
      { class: 'row' },
      button(verb, sends({ type: 'apply', column }), { name: `${verb} the rewrite by ${adapter}` }),
      button('Copy', sends({ type: 'copy', column }), { name: `Copy the rewrite by ${adapter}` }),
      done && h('span', { class: 'row applied' }, icon('pass'), typed ? 'Inserted' : 'Applied'),
    ),
  ];
}
