import { basename, extname } from 'node:path';
import { LapaError } from '../../protocol/errors';
import type { PairsFile } from '../../protocol/pairs';
import { MAX_JSON_BYTES } from '../limits';
import type { Table } from '../table';
import { delimitedTable } from './delimited';
import { jsonTable, USE_JSON_LINES } from './json';
import { readLines, topLines } from './lines';
import { blocksTable, findParallelFiles, parallelTable } from './plain';
import { workbookTable } from './workbook';

const WORKBOOK = ['.xlsx', '.xlsm'];
const JSON_LINES = ['.jsonl', '.ndjson'];
const DELIMITED = ['.csv', '.tsv'];
const UNSUPPORTED = ['.xls', '.xlsb', '.ods', '.numbers', '.doc', '.docx', '.pdf', '.parquet', '.zip', '.gz'];
const STARTS_JSON = /^\s*(?:\[\s*(?:$|\{\s*")|\{\s*(?:$|"))/;

/** Reads a file of any supported format as a table. Undefined where its text has no columns. */
export async function openTable({ path, targetPath }: PairsFile): Promise<Table | undefined> {
  const extension = extname(path).toLowerCase();
  if (UNSUPPORTED.includes(extension)) {
    throw new LapaError('bad-file', `${basename(path)} cannot be read. Save the pairs as .xlsx, .csv or .jsonl.`);
  }
  if (targetPath !== undefined) return parallelTable(path, targetPath);
  if (WORKBOOK.includes(extension)) return workbookTable(path);
  if (extension === '.json') return jsonTable(await readLines(path, MAX_JSON_BYTES, USE_JSON_LINES), path);
  if (JSON_LINES.includes(extension)) return jsonTable(await readLines(path), path);
  if (DELIMITED.includes(extension)) return delimitedTable(await readLines(path), extension);

  const parallel = findParallelFiles(path);
  if (parallel) return parallelTable(...parallel);
  const lines = await readLines(path);
  if (STARTS_JSON.test(topLines(lines)[0] ?? '')) return jsonTable(lines, path);
  return blocksTable(lines) ?? delimitedTable(lines, extension);
}
