import { type Content, h } from './dom';
import { icon } from './icons';

interface ButtonOptions {
  primary?: boolean;
  disabled?: boolean;
  /** Identifies the button across redraws. Defaults to its label. */
  key?: string;
  /** The accessible name, where the label alone is ambiguous. */
  name?: string;
}

/** A disabled button stays focusable, so that pressing one that then becomes disabled doesn't lose the user's place. */
export function button(label: string | SVGElement, onClick: () => void, options: ButtonOptions = {}): HTMLElement {
  const { primary, disabled, name, key = name ?? String(label) } = options;
  return h(
    'button',
    {
      type: 'button',
      class: primary ? 'button primary' : 'button',
      'data-key': key,
      'aria-label': name,
      'aria-disabled': disabled && 'true',
      onclick: disabled ? undefined : onClick,
    },
    label,
  );
}

export function notice(kind: 'info' | 'warning' | 'error', ...content: Content[]): HTMLElement {
  return h(
    'div',
    { class: `notice ${kind}`, role: kind === 'error' ? 'alert' : 'note' },
    icon(kind),
    h('p', {}, content),
  );
}

/** Without a total, the bar only shows that work goes on. */
export function progressBar(label: string, done?: number, total?: number): HTMLElement {
  return h('progress', { 'aria-label': label, ...(total ? { value: done ?? 0, max: total } : {}) });
}

/** A table of figures, which scrolls where it doesn't fit. The first cell of each row names it. */
export function figureTable(name: string, headers: Content[], rows: Content[][]): HTMLElement {
  return h(
    'div',
    { class: 'scroller', tabindex: 0, role: 'group', 'aria-label': name, 'data-key': name },
    h(
      'table',
      { class: 'figures' },
      h(
        'thead',
        {},
        h(
          'tr',
          {},
          headers.map((header) => h('th', { scope: 'col' }, header)),
        ),
      ),
      h(
        'tbody',
        {},
        rows.map(([first, ...cells]) =>
          h(
            'tr',
            {},
            h('th', { scope: 'row' }, first),
            cells.map((cell) => h('td', {}, cell)),
          ),
        ),
      ),
    ),
  );
}

export function labelled(label: string, ...content: Content[]): HTMLElement {
  return h('div', {}, h('dt', {}, label), h('dd', {}, content));
}
