import { namesBothSides } from '../names';
import { continuesSentence, filledCount, isBlank, MAX_TITLE_ROWS, type Row, type Table } from '../table';
import { commonest } from '../text';
import { type Lines, topLines } from './lines';

/** The rarer in prose, the earlier, since the first of equally good ones wins. */
const DELIMITERS = ['\t', '|', ';', ','];

/** CSV or TSV, with whichever delimiter fits its first rows best. */
export function delimitedTable(lines: Lines, extension: string): Table | undefined {
  const top = topLines(lines);
  const fits = DELIMITERS.map((delimiter) => fitOf(top, delimiter, extension));
  const best = Math.max(...fits);
  return best > 0 ? { rows: () => delimitedRows(lines, DELIMITERS[fits.indexOf(best)]) } : undefined;
}

/** A known header settles it, then tabs. Otherwise it is the share of rows that split alike, between sentences. */
function fitOf(lines: string[], delimiter: string, extension: string): number {
  const rows = [...delimitedRows(lines, delimiter)].filter((row) => !isBlank(row));
  const split = rows.filter((row) => !row.problem && filledCount(row) > 1);
  if (split.length === 0) return 0;
  if (split.slice(0, MAX_TITLE_ROWS).some((row) => namesBothSides(row.cells))) return 3;
  if (delimiter === '\t' && (extension === '.tsv' || 2 * split.length >= rows.length)) return 2;
  const width = commonest(split.map((row) => row.cells.length));
  const alike = split.filter((row) => row.cells.length === width);
  const punctuated = delimiter === '|' ? 0 : alike.filter((row) => continuesSentence(row.cells)).length;
  const fit = (alike.length - 0.75 * punctuated) / rows.length;
  // A file that is not named as a CSV may be plain sentences, with commas of their own.
  return extension === '.csv' || fit >= 0.5 ? fit : 0;
}

/**
 * Sentences often start with a quotation mark, and a general CSV parser lets such a mark swallow the rows after it.
 * Here a mark opens a quoted cell only if that cell also closes properly. Otherwise it is text.
 */
export function* delimitedRows(lines: Lines, delimiter: string): Generator<Row> {
  for (let index = 0; index < lines.length; index++) {
    const row: Row = { line: index + 1, cells: [] };
    let line = lines.at(index)!;
    for (let start = 0; start <= line.length; ) {
      const quoted = quotedCell(lines, { line, index, offset: start }, delimiter);
      if (quoted) ({ line, index } = quoted.end);
      const next = line.indexOf(delimiter, quoted?.end.offset ?? start);
      const end = next < 0 ? line.length : next;
      const cell = quoted?.text ?? line.slice(start, end);
      if (!quoted && delimiter !== '\t' && cell.startsWith('"') && cell.split('"').length % 2 === 0) {
        row.problem = 'a quoted cell is not closed properly';
      }
      row.cells.push(cell);
      start = end + 1;
    }
    yield row;
  }
}

interface Position {
  line: string;
  index: number;
  offset: number;
}

function quotedCell(lines: Lines, start: Position, delimiter: string): { text: string; end: Position } | undefined {
  let from = afterSpaces(start.line, start.offset);
  if (start.line[from++] !== '"') return undefined;
  const parts: string[] = [];
  for (let { index } = start; index < lines.length; index++, from = 0) {
    const line = index === start.index ? start.line : lines.at(index)!;
    let close = line.indexOf('"', from);
    while (close >= 0 && line[close + 1] === '"') close = line.indexOf('"', close + 2);
    const part = close < 0 ? line.slice(from) : line.slice(from, close);
    // No sentence holds a tab, so the quotation mark was text and the tab ends its cell.
    if (delimiter === '\t' && part.includes('\t')) return undefined;
    parts.push(part);
    if (close < 0) continue;
    const offset = afterSpaces(line, close + 1);
    if (offset < line.length && line[offset] !== delimiter) return undefined;
    return { text: parts.join('\n').replaceAll('""', '"'), end: { line, index, offset } };
  }
  return undefined;
}

function afterSpaces(line: string, offset: number): number {
  while (line[offset] === ' ') offset++;
  return offset;
}
