import { count } from '../../protocol/format';
import type { Example, ExampleOrder, ExamplePage } from '../../protocol/panel';
import { button, labelled } from '../controls';
import { diffText } from '../diffText';
import { type Content, h, type Part, region } from '../dom';
import { percent } from '../format';
import { host, sends } from '../host';
import { icon } from '../icons';

const ORDERS: Record<ExampleOrder, string> = { disagreement: 'Most disagreement first', file: 'In file order' };

interface ExampleListState {
  page: ExamplePage;
  adapters: string[];
}

/** One page of the compared examples. The host searches and sorts them. */
export function exampleList(): Part<ExampleListState> {
  let filled = false;
  const ask = (page: number): void =>
    host.postMessage({ type: 'examples', search: search.value, order: order.value as ExampleOrder, page });
  const search = h('input', {
    type: 'text',
    class: 'grow',
    placeholder: 'Search examples',
    'aria-label': 'Search examples',
    oninput: () => ask(0),
  });
  const order = h(
    'select',
    { 'aria-label': 'Order of examples', onchange: () => ask(0) },
    Object.entries(ORDERS).map(([value, label]) => h('option', { value }, label)),
  );
  const range = h('span', { class: 'muted range', role: 'status' });
  const pager = region<{ page: number; last: boolean }>(h('div', { class: 'row pager' }), ({ page, last }) => [
    button(icon('previous'), () => turnTo(page - 1), { name: 'Previous page', disabled: page === 0 }),
    button(icon('next'), () => turnTo(page + 1), { name: 'Next page', disabled: last }),
  ]);
  const list = region<{ examples: Example[]; adapters: string[] }>(h('ol'), ({ examples, adapters }) =>
    examples.map((example) => item(example, adapters)),
  );
  const element = h(
    'section',
    { class: 'stack examples' },
    h(
      'div',
      { class: 'row' },
      h('h2', { class: 'grow' }, 'Examples'),
      button('Export CSV…', sends({ type: 'export', format: 'csv' })),
      button('Export Markdown…', sends({ type: 'export', format: 'markdown' })),
    ),
    h('div', { class: 'row toolbar' }, search, order, h('div', { class: 'row' }, range, pager.element)),
    list.element,
  );

  function turnTo(page: number): void {
    ask(page);
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  }

  return {
    element,
    update({ page: shown, adapters }) {
      const { page, pageSize, matches, examples } = shown;
      if (!filled) [filled, search.value, order.value] = [true, shown.search, shown.order];
      const end = page * pageSize + examples.length;
      range.textContent = matches ? `${count(page * pageSize + 1)}–${count(end)} of ${count(matches)}` : 'No matches';
      pager.update({ page, last: end >= matches });
      list.update({ examples, adapters });
    },
  };
}

function item({ number, source, references, outputs, disagreement }: Example, adapters: string[]): Content {
  return h(
    'li',
    { class: 'example stack' },
    h(
      'div',
      { class: 'row' },
      h('p', { class: 'grow source' }, source),
      h('span', { class: 'muted fine' }, `No. ${count(number)} · ${percent(disagreement)} disagreement`),
    ),
    h(
      'dl',
      { class: 'columns' },
      labelled(
        'Your rewrite',
        references.map((reference) => h('p', {}, reference)),
      ),
      outputs.map((output, index) => labelled(adapters[index], diffText(source, output))),
    ),
  );
}
