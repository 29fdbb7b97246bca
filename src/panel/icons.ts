const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13';

/** Strokes on a grid of 16. */
const PATHS = {
  pass: `${RING}M5 8.2l2.2 2.2L11 6`,
  error: `${RING}M5.6 5.6l4.8 4.8M10.4 5.6l-4.8 4.8`,
  info: `${RING}M8 7.3v4M8 4.8v.3`,
  paused: `${RING}M6.5 5.5v5M9.5 5.5v5`,
  warning: 'M8 2l6.5 11.5h-13zM8 6.3v3.4M8 11.4v.3',
  busy: 'M8 1.5A6.5 6.5 0 1 1 1.5 8',
  previous: 'M10 3.5L5.5 8l4.5 4.5',
  next: 'M6 3.5L10.5 8L6 12.5',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('class', `icon icon-${name}`);
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', PATHS[name]);
  return svg;
}
