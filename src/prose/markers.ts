// Masked text is one line of prose with straight quotes. A protected span is `⟦1⟧`, and paired markup whose inside is
// still rewritten is `⟦2|inside|⟧`. The pattern is global: use it with `replace` or `matchAll`.

export const CLOSE_MARKER = '|⟧';
/** Any marker. Group 1 is the number, absent from a closing marker; group 2 is `|` in an opening one. */
export const ANY_MARKER = /⟦(\d+)(?:⟧|(\|))|\|⟧/g;

export function spanMarker(id: number): string {
  return `⟦${id}⟧`;
}

export function openMarker(id: number): string {
  return `⟦${id}|`;
}

export interface Marker {
  id: number;
  paired: boolean;
  /** The paired marker that holds this one. */
  parent?: number;
}

/** The markers in order of appearance. */
export function markersOf(masked: string): Marker[] {
  const markers: Marker[] = [];
  const open: number[] = [];
  for (const [, id, paired] of masked.matchAll(ANY_MARKER)) {
    if (id === undefined) {
      open.pop();
      continue;
    }
    markers.push({ id: Number(id), paired: paired !== undefined, parent: open.at(-1) });
    if (paired) open.push(Number(id));
  }
  return markers;
}

/** The visible text: protected spans are dropped, and paired markup leaves its inside. */
export function withoutMarkers(masked: string): string {
  return masked.replace(ANY_MARKER, '').replace(/ {2,}/g, ' ').trim();
}

/** Whether `rewrite` has each marker of `source` once, nested as it was, with every pair closed around some text. */
export function keepsMarkers(source: string, rewrite: string): boolean {
  let depth = 0;
  for (const [, id, paired] of rewrite.matchAll(ANY_MARKER)) {
    if (paired) depth++;
    if (id === undefined && --depth < 0) return false;
  }
  if (depth > 0 || /⟦\d+\| *\|⟧/.test(rewrite) || /[⟦⟧]/.test(rewrite.replace(ANY_MARKER, ''))) return false;
  const signature = (masked: string): string => JSON.stringify(markersOf(masked).sort((a, b) => a.id - b.id));
  return signature(source) === signature(rewrite);
}
