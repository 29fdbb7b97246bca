// What the table and the plot share.
import type { ExperimentRow, ExperimentTable } from '../../protocol/experiments';
import type { Metric } from './spec';

export const METRIC_NAMES: Record<Metric, string> = {
  ibleu: 'iBLEU',
  bleu2: 'BLEU-2',
  bleu4: 'BLEU-4',
  selfBleu: 'Self-BLEU',
  rouge1: 'ROUGE-1',
  rouge2: 'ROUGE-2',
  copyRate: 'Copies, %',
  loss: 'Test loss',
};

/** The seeds of each arm and size. */
export function pointsOf({ rows }: ExperimentTable): ExperimentRow[][] {
  return groupsOf(rows, ({ arm, size }) => [arm, size]);
}

export function labelOf({ arm, size }: ExperimentRow): string {
  return size === undefined ? arm : `${arm}, ${size.toLocaleString('en')} pairs`;
}

export function meanOf(rows: ExperimentRow[], metric: Metric): number {
  return rows.reduce((sum, row) => sum + row[metric], 0) / rows.length;
}

/** In the order of their first items. */
export function groupsOf<T>(items: T[], identityOf: (item: T) => unknown[]): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const identity = String(identityOf(item));
    groups.set(identity, [...(groups.get(identity) ?? []), item]);
  }
  return [...groups.values()];
}

/** Keeps a spec's own words as text, in Markdown and in SVG. */
export function asText(text: string): string {
  return text.replace(/[\p{Cc}\s]+/gu, ' ').replace(/[<>&"[\]*_`|\\]/g, (character) => `&#${character.charCodeAt(0)};`);
}
