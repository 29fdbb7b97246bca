import { resolve } from 'node:path';
import { compare } from '../../src/jobs/compare';
import { words } from '../../src/prose/words';
import { DEFAULT_ADAPTER } from '../../src/protocol/adapters';
import type { CompareResult } from '../../src/protocol/comparison';
import type { JobContext } from '../../src/protocol/jobs';
import { corpusFile, type Split } from '../adapters/corpus';
import { SHIPPED_STYLES } from '../adapters/stages';
import type { Row } from '../systems/report';

/** Checked suggestions take several times as long as top beams. */
const OFFERED_SENTENCES = 30;

function rowsOf({ systems, sources, raw }: CompareResult, style: string): Row[] {
  const length = (texts: string[]): number => texts.flatMap(words).length;
  return systems.map(({ name, bleu4, ibleu, selfBleu, copyRate, outputs }) => ({
    Style: style,
    Output: `${raw ? 'top beam' : 'top suggestion'} of ${sources.length}`,
    Adapter: name,
    BLEU: bleu4.toFixed(1),
    iBLEU: ibleu.toFixed(1),
    'Self-BLEU': selfBleu.toFixed(1),
    Copies: `${copyRate.toFixed(0)}%`,
    Length: (length(outputs) / length(sources)).toFixed(2),
  }));
}

/** Each shipped style beside the default adapter, on that style's own pairs. */
export async function styleRows(split: Split, context: JobContext): Promise<Row[]> {
  const rows = [];
  for (const style of SHIPPED_STYLES) {
    const file = { path: resolve(corpusFile(style, split)) };
    rows.push(...rowsOf(await compare({ adapters: [style, DEFAULT_ADAPTER], file, raw: true }, context), style));
    rows.push(...rowsOf(await compare({ adapters: [style], file, limit: OFFERED_SENTENCES }, context), style));
  }
  return rows;
}
