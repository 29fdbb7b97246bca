import { basename } from 'node:path';
import { LapaError } from '../../protocol/errors';
import { MAX_WORKBOOK_BYTES } from '../limits';
import { namesBothSides } from '../names';
import { filledCount, isBlank, type Row, sampleOf, type Table } from '../table';
import { readBytes } from './lines';

/** The first sheet with a header of pairs, or else the one with the most rows of two cells or more. */
export async function workbookTable(path: string): Promise<Table> {
  const bytes = await readBytes(path, MAX_WORKBOOK_BYTES, 'Save it as "CSV UTF-8".');
  const { default: readWorkbook } = await import('read-excel-file/node');
  const workbook = await readWorkbook(bytes).catch(() => {
    throw new LapaError('bad-file', `${basename(path)} is damaged, has a password or is not an Excel workbook.`);
  });
  const sheets = workbook.map(({ sheet, data }) => {
    const rows = data.map((cells, index): Row => ({ line: index + 1, cells: cells.map(toText) }));
    const header = sampleOf(rows).find((row) => namesBothSides(row.cells));
    return { name: sheet, rows, header, size: rows.filter((row) => filledCount(row) > 1).length };
  });
  const chosen = sheets.find((sheet) => sheet.header) ?? sheets.toSorted((a, b) => b.size - a.size)[0];
  const dropped: Record<string, number> = {};
  for (const { name, rows, header } of sheets.filter((sheet) => sheet !== chosen)) {
    if (header) dropped[`on another sheet (${name})`] = rows.slice(header.line).filter((row) => !isBlank(row)).length;
  }
  return { rows: () => chosen?.rows ?? [], dropped };
}

function toText(value: unknown): string {
  return value instanceof Date ? value.toJSON() ?? '' : String(value ?? '');
}
