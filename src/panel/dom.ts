export type Content = Node | string | false | undefined | Content[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** A piece of the page that lasts, and is brought up to date. */
export interface Part<State> {
  element: HTMLElement;
  update(state: State): void;
}

/** Makes an element. Strings become text nodes, so nothing that a user wrote is ever parsed as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...content: Content[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodesOf(content));
  return element;
}

function nodesOf(content: Content): (Node | string)[] {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  return content ? [content] : [];
}

/**
 * Redraws an element's content only when its state changes, so that a live run doesn't disturb a reader.
 * The keyboard focus returns to the control with the same `data-key`.
 */
export function region<State>(element: HTMLElement, draw: (state: State) => Content): Part<State> {
  let drawn: string | undefined;
  return {
    element,
    update(state) {
      const json = JSON.stringify([state]);
      if (json === drawn) return;
      drawn = json;
      const focused = element.querySelector<HTMLElement>(':focus')?.dataset.key;
      element.replaceChildren(...nodesOf(draw(state)));
      if (focused)
        element.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
    },
  };
}
