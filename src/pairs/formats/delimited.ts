import { namesBothSides } from '../names';
import { cellText, filledCount, type Row, SAMPLE_SIZE, sampleOf, type Table } from '../table';
import { commonest, shareOf } from '../text';

/** The rarer in prose, the earlier, since the first of equally good ones wins. */
const DELIMITERS = ['\t', '|', ';', ','];

/** CSV or TSV. A file that is not named as one must show clearly that its commas are not those of its sentences. */
export function delimitedTable(lines: string[], extension: string): Table | undefined {
  const first = lines.findIndex((line) => line.trim());
  const top = lines.slice(first, first + SAMPLE_SIZE);
  const fits = DELIMITERS.map((delimiter) => {
    const sample = sampleOf(delimitedRows(top, delimiter));
    if (sample.some((row) => namesBothSides(row.cells))) return 2;
    const split = sample.filter((row) => filledCount(row) > 1);
    const width = commonest(split.map((row) => row.cells.length));
    const regular = split.filter((row) => row.cells.length === width).length / Math.max(sample.length, 1);
    if (delimiter === '\t') return regular > 0 && (extension === '.tsv' || regular >= 0.5) ? 1.5 : regular;
    if (delimiter !== '|' && shareOf(split, continuesSentence) >= 0.5) return extension === '.csv' ? regular / 4 : 0;
    return extension === '.csv' || regular >= 0.5 ? regular : 0;
  });
  const best = Math.max(...fits);
  return best > 0 ? { rows: () => delimitedRows(lines, DELIMITERS[fits.indexOf(best)]) } : undefined;
}

function continuesSentence({ cells }: Row): boolean {
  return cells.some((cell, index) => index > 0 && /^ /.test(cell as string) && !/[.!?]$/.test(cellText(cells[index - 1])));
}

/**
 * Sentences often start with a quotation mark, and a general CSV parser lets such a mark swallow the rows after it.
 * Here a mark opens a quoted cell only if that cell also closes properly. Otherwise it is text.
 */
export function* delimitedRows(lines: string[], delimiter: string): Generator<Row> {
  for (let index = 0; index < lines.length; index++) {
    const row: Row = { line: index + 1, cells: [] };
    for (let start = 0; start <= lines[index].length; ) {
      const quoted = quotedCell(lines, index, start, delimiter);
      if (quoted) index = quoted.index;
      const next = lines[index].indexOf(delimiter, quoted?.end ?? start);
      const end = next < 0 ? lines[index].length : next;
      const cell = quoted?.text ?? lines[index].slice(start, end);
      if (!quoted && delimiter !== '\t' && cell.startsWith('"') && cell.split('"').length % 2 === 0) {
        row.problem = 'a quoted cell is not closed properly';
      }
      row.cells.push(cell);
      start = end + 1;
    }
    yield row;
  }
}

/** The quoted cell at `start` of line `index`, with the line and the offset where it ends. */
function quotedCell(
  lines: string[],
  index: number,
  start: number,
  delimiter: string,
): { text: string; index: number; end: number } | undefined {
  let from = afterSpaces(lines[index], start);
  if (lines[index][from++] !== '"') return undefined;
  const parts: string[] = [];
  for (; index < lines.length; index++, from = 0) {
    const line = lines[index];
    let close = line.indexOf('"', from);
    while (close >= 0 && line[close + 1] === '"') close = line.indexOf('"', close + 2);
    const part = close < 0 ? line.slice(from) : line.slice(from, close);
    // No sentence holds a tab, so the quotation mark was text and the tab ends its cell.
    if (delimiter === '\t' && part.includes('\t')) return undefined;
    parts.push(part);
    if (close < 0) continue;
    const end = afterSpaces(line, close + 1);
    if (end < line.length && line[end] !== delimiter) return undefined;
    return { text: parts.join('\n').replaceAll('""', '"'), index, end };
  }
  return undefined;
}

function afterSpaces(line: string, offset: number): number {
  while (line[offset] === ' ') offset++;
  return offset;
}
