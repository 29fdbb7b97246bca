import { readFileSync } from 'node:fs';
import { paraphrase } from '../../src/jobs/paraphrase';
import { change, words } from '../../src/prose/words';
import type { JobContext } from '../../src/protocol/jobs';
import { STRENGTHS, type Strength } from '../../src/protocol/rewriting';

export interface Suggested {
  source: string;
  kind: string;
  strength: Strength;
  /** The text with its top suggestions, if it got any. */
  rewrite?: string;
  skipped?: string;
}

const LONG_WORDS = 30;

export function readLines<T>(path: string): T[] {
  return readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as T);
}

/** What the user would be offered for each Markdown sentence, at each strength. */
export async function suggest(
  sentences: { source: string; kind: string }[],
  adapter: string,
  context: JobContext,
): Promise<Suggested[]> {
  const text = sentences.map(({ source }) => source).join('\n\n');
  const suggested: Suggested[] = [];
  for (const strength of STRENGTHS) {
    const result = await paraphrase({ text, adapter, strength, count: 1 }, context);
    const rewrites = result.text.split('\n\n');
    let start = 0;
    sentences.forEach(({ source, kind }, index) => {
      const skipped = result.sentences.find(
        (sentence) => sentence.start >= start && sentence.start < start + source.length,
      )?.skipped;
      suggested.push({
        source,
        kind,
        strength,
        ...(rewrites[index] === source ? { skipped } : { rewrite: rewrites[index] }),
      });
      start += source.length + 2;
    });
  }
  return suggested;
}

export const GROUPS: Record<string, (item: Suggested) => boolean> = {
  all: () => true,
  'with markup': ({ kind }) => kind === 'docs-with-markup',
  [`${LONG_WORDS} words or more`]: ({ source }) => words(source).length >= LONG_WORDS,
};

export function percent(part: number, whole: number): string {
  return `${Math.round((100 * part) / whole)}% (${part} of ${whole})`;
}

export function coverageRows(suggested: Suggested[]): string[][] {
  return Object.entries(GROUPS).flatMap(([group, belongs]) => {
    const columns = STRENGTHS.map((strength) => {
      const items = suggested.filter((item) => item.strength === strength && belongs(item));
      const changes = items
        .flatMap(({ source, rewrite }) => (rewrite ? [change(source, rewrite)] : []))
        .sort((a, b) => a - b);
      return [percent(changes.length, items.length), changes[changes.length >> 1]?.toFixed(2) ?? '-'];
    });
    return ['Get a suggestion', 'Median change'].map((measure, row) => [
      `${measure}: ${group}`,
      ...columns.map((column) => column[row]),
    ]);
  });
}
