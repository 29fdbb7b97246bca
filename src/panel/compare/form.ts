import type { CompareForm, CompareState } from '../../protocol/panel';
import { STRENGTHS } from '../../protocol/rewriting';
import { button } from '../controls';
import { type Content, h, type Part, region } from '../dom';
import { host, sends } from '../host';

const MODES = { text: 'On text', file: 'On a file of pairs' };

/** What to compare. The inputs last, so that typing is never interrupted by a redraw. */
export function compareForm(): Part<CompareState> {
  let form: CompareForm;
  let revision: number | undefined;

  function change(fields: Partial<CompareForm>): void {
    form = { ...form, ...fields };
    host.postMessage({ type: 'form', form });
  }

  const modes = (['text', 'file'] as const).map((mode) =>
    h('input', { type: 'radio', name: 'mode', value: mode, class: 'unseen', onchange: () => change({ mode }) }),
  );
  const adapters = region<CompareState['available']>(
    h('div', { class: 'row wide', role: 'group', 'aria-label': 'Adapters' }),
    (available) =>
      available.map(({ name, problem }) =>
        h(
          'label',
          { class: 'check', title: problem },
          h('input', {
            type: 'checkbox',
            value: name,
            disabled: !!problem,
            'data-key': name,
            onchange: () => change({ adapters: toggled(form.adapters, name) }),
          }),
          name,
          problem && ' (unreadable)',
        ),
      ),
  );
  const text = h('textarea', {
    id: 'text',
    rows: 2,
    placeholder: 'Type a sentence or a paragraph',
    oninput: () => change({ text: text.value }),
    onkeydown: compareOnControlEnter,
  });
  const selectedIn = h('span', { class: 'muted' });
  const fileName = h('span', { class: 'file-name' });
  const strength = h(
    'select',
    { id: 'strength', onchange: () => change({ strength: STRENGTHS[strength.selectedIndex - 1] }) },
    h('option', { value: '' }, 'Each adapter’s own'),
    STRENGTHS.map((value) => h('option', { value }, value[0].toUpperCase() + value.slice(1))),
  );
  const raw = h('input', { type: 'checkbox', onchange: () => change({ raw: raw.checked }) });
  const rawOption = h(
    'label',
    { class: 'check', title: 'Score the top beam without guards or the judge, as papers do' },
    raw,
    'Raw output',
  );
  const action = region<boolean>(h('div'), (busy) =>
    button(busy ? 'Cancel' : 'Compare', sends({ type: busy ? 'cancel' : 'compare' }), {
      key: 'action',
      primary: !busy,
    }),
  );
  const fields = {
    text: field(
      h('label', { for: 'text' }, 'Text'),
      h(
        'div',
        { class: 'stack tight' },
        text,
        h(
          'div',
          { class: 'row' },
          h(
            'button',
            { type: 'button', class: 'link', onclick: sends({ type: 'useSelection' }) },
            'Use the editor’s selection',
          ),
          selectedIn,
        ),
      ),
    ),
    file: field('Pairs', h('div', { class: 'row' }, fileName, button('Choose File…', sends({ type: 'chooseFile' })))),
  };

  return {
    element: h(
      'header',
      { class: 'stack form' },
      h(
        'div',
        { class: 'row heading' },
        h('h1', { class: 'grow' }, 'Compare Adapters'),
        h(
          'div',
          { class: 'tabs', role: 'radiogroup', 'aria-label': 'Compare' },
          modes.map((input) => h('label', {}, input, MODES[input.value as keyof typeof MODES])),
        ),
      ),
      field('Adapters', adapters.element),
      fields.text,
      fields.file,
      field(
        h('label', { for: 'strength' }, 'Strength'),
        h('div', { class: 'row wide' }, strength, rawOption, action.element),
      ),
    ),
    update(state) {
      if (state.formRevision !== revision) {
        revision = state.formRevision;
        form = state.form;
        for (const input of modes) input.checked = input.value === form.mode;
        text.value = form.text;
        strength.value = form.strength ?? '';
        raw.checked = form.raw;
      }
      adapters.update(state.available);
      for (const box of adapters.element.querySelectorAll('input')) box.checked = form.adapters.includes(box.value);
      fields.text.hidden = form.mode !== 'text';
      fields.file.hidden = rawOption.hidden = form.mode !== 'file';
      selectedIn.textContent = state.selectedIn ? `From ${state.selectedIn}` : '';
      fileName.textContent = state.file ?? '';
      action.update(!!state.progress);
    },
  };
}

function field(label: Content, control: Content): HTMLElement {
  return h('div', { class: 'field' }, h('div', { class: 'muted' }, label), control);
}

function toggled(names: string[], name: string): string[] {
  return names.includes(name) ? names.filter((other) => other !== name) : [...names, name];
}

function compareOnControlEnter(event: Event): void {
  const { key, ctrlKey, metaKey } = event as KeyboardEvent;
  if (key === 'Enter' && (ctrlKey || metaKey)) host.postMessage({ type: 'compare' });
}
