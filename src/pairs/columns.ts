import { basename } from 'node:path';
import { LapaError } from '../protocol/errors';
import type { ColumnQuestion, PairsFile } from '../protocol/pairs';
import { findLabelColumn, type LabelColumn } from './labels';
import { isNamed, namesBothSides } from './names';
import { cellText, filledCount, MAX_TITLE_ROWS, type Row, sampleOf, type Table } from './table';
import { bareText, commonest, shareOf } from './text';

/** Which rows of a table are data, and what their cells hold. Columns are counted from 0. */
export interface Layout {
  /** Lines before this one are the title and the header. */
  firstLine: number;
  names?: string[];
  /** The first data rows. */
  sample: Row[];
  width: number;
  source: number;
  targets: number[];
  domain?: number;
  label?: LabelColumn;
}

type Body = Pick<Layout, 'firstLine' | 'names' | 'sample' | 'width'>;

const PREVIEW_ROWS = 5;
const PREVIEW_LENGTH = 200;

/** Undefined where the table has no two columns of text. */
export function findLayout(table: Table, file: PairsFile): Layout | undefined {
  const body = findBody(table, file);
  const sides = findSides(body, file);
  if (!sides) return undefined;
  const others = columnsOf(body).filter((index) => index !== sides.source && !sides.targets.includes(index));
  return {
    ...body,
    ...sides,
    domain: others.find((index) => isNamed('domain', body.names?.[index])),
    label: findLabelColumn(body.names, body.sample, others),
  };
}

function findBody(table: Table, file: PairsFile): Body {
  const rows = sampleOf(table.rows());
  if (table.names) return { firstLine: 1, names: table.names, sample: rows, width: table.names.length };

  const top = rows.slice(0, MAX_TITLE_ROWS);
  const asked = [file.sourceColumn, file.targetColumn].filter((name) => name !== undefined && !isPosition(name));
  const hasAskedName = (row: Row): boolean =>
    filledCount(row) > 1 && asked.some((name) => row.cells.some((cell) => isSameName(cellText(cell), name!)));
  const width = commonest(rows.filter((row) => filledCount(row) > 1).map((row) => row.cells.length)) ?? 1;
  const header =
    top.find((row) => hasAskedName(row) || namesBothSides(row.cells)) ?? findUnknownHeader(rows, width);
  if (!header) {
    // A title is a lone first cell. One that ends like a sentence is a row without its target.
    const first = top.find((row) => filledCount(row) > 1 || !cellText(row.cells[0]) || endsSentence(row));
    const firstLine = first && first !== rows[0] ? first.line : 1;
    return { firstLine, sample: rows.filter((row) => row.line >= firstLine), width };
  }
  const sample = rows.filter((row) => row.line > header.line);
  return { firstLine: header.line + 1, names: header.cells.map(cellText), sample, width: header.cells.length };
}

/** The first full row is a header if it has a few words where the rows below have sentences or numbers. */
function findUnknownHeader(rows: Row[], width: number): Row | undefined {
  const [first, ...below] = rows.filter((row) => row.cells.length >= width && filledCount(row) > 1);
  if (!first || endsSentence(first)) return undefined;
  const cells = first.cells.map(cellText);
  if (cells.some((cell) => wordCount(cell) > 3)) return undefined;
  const standsOut = (cell: string, index: number): boolean => {
    const differs = (text: string): boolean =>
      !/\p{L}/u.test(text) || /[.!?]$/.test(text) || wordCount(text) > 2 * wordCount(cell);
    const values = below.map((row) => cellText(row.cells[index])).filter(Boolean);
    return /\p{L}/u.test(cell) && shareOf(values, differs) > 0.7;
  };
  return cells.some(standsOut) ? first : undefined;
}

function findSides(body: Body, file: PairsFile): Pick<Layout, 'source' | 'targets'> | undefined {
  const askedSource = askedColumn(body, file.sourceColumn, file);
  const askedTarget = askedColumn(body, file.targetColumn, file);
  if (askedSource !== undefined && askedSource === askedTarget) {
    throw new LapaError('usage', 'The source and the target must be different columns.');
  }
  const free = columnsOf(body).filter((index) => index !== askedSource && index !== askedTarget);
  const holding = (pattern: RegExp): number[] =>
    free.filter((index) => {
      const values = body.sample.map((row) => cellText(row.cells[index])).filter(Boolean);
      return shareOf(values, (value) => pattern.test(value)) >= 0.5;
    });
  const phrases = holding(/\p{L}\S{0,3}\s+\S{0,3}\p{L}/u);
  const named = (role: 'source' | 'target'): number[] => {
    const all = free.filter((index) => isNamed(role, body.names?.[index]));
    // A second `source` may say where a row came from, and `paraphrase` may be a label.
    const texts = all.filter((index) => phrases.includes(index));
    return texts.length > 0 || phrases.length > 1 ? texts : all;
  };
  let sources = askedSource === undefined ? named('source') : [askedSource];
  let targets = askedTarget === undefined ? named('target') : [askedTarget];

  const missing = Number(sources.length === 0) + Number(targets.length === 0);
  if (missing > 0) {
    const unclaimed = (columns: number[]): number[] =>
      columns.filter((index) => !sources.includes(index) && !targets.includes(index) && !isAside(body.names?.[index]));
    const rest = unclaimed(phrases.length > 0 ? phrases : holding(/\p{L}/u));
    if (rest.length < missing) {
      if (phrases.length < 2) return undefined;
      throw ambiguous(body, file);
    }
    if (rest.length > missing) throw ambiguous(body, file);
    if (sources.length === 0) sources = rest.splice(0, 1);
    if (targets.length === 0) targets = rest;
  }
  if (sources.length > 1 || !areAlternatives(targets.map((index) => body.names?.[index] ?? ''))) {
    throw ambiguous(body, file);
  }
  return { source: sources[0], targets };
}

/** `target 1` and `target 2` are two rewrites of one source, but `edited` and `final` leave the choice open. */
function areAlternatives(names: string[]): boolean {
  const bare = names.map(bareText);
  return new Set(bare).size === bare.length && new Set(bare.map((name) => name.replace(/\d+$/, ''))).size === 1;
}

function askedColumn(body: Body, asked: string | undefined, file: PairsFile): number | undefined {
  if (asked === undefined) return undefined;
  const position = isPosition(asked) ? Number(asked) - 1 : body.names?.findIndex((name) => isSameName(name, asked));
  if (position !== undefined && position >= 0 && position < body.width) return position;
  const columns = listed(questionFor(body).columns);
  throw new LapaError('usage', `${basename(file.path)} has no column "${asked}". Its columns are ${columns}.`);
}

function ambiguous(body: Body, file: PairsFile): LapaError {
  const question = questionFor(body);
  const message =
    `It is not clear which columns of ${basename(file.path)} hold the pairs. ` +
    `Pass --source-column and --target-column, choosing from ${listed(question.columns)}.`;
  return new LapaError('ambiguous-columns', message, question);
}

/** A column is offered by its name where that is enough to find it again, and otherwise by its position. */
function questionFor(body: Body): ColumnQuestion {
  const isUsed = (index: number): boolean => body.sample.some((row) => cellText(row.cells[index]));
  const shown = columnsOf(body).slice(0, columnsOf(body).findLastIndex(isUsed) + 1);
  return {
    columns: shown.map((index) => {
      const name = body.names?.[index] ?? '';
      const isUnique = body.names?.filter((other) => isSameName(other, name)).length === 1;
      return name && isUnique && !isPosition(name) && !name.includes('\n') ? name : String(index + 1);
    }),
    preview: body.sample
      .slice(0, PREVIEW_ROWS)
      .map((row) => shown.map((index) => cellText(row.cells[index]).slice(0, PREVIEW_LENGTH))),
  };
}

function listed(columns: string[]): string {
  return columns.slice(0, 20).map((name) => `"${name.slice(0, 40)}"`).join(', ');
}

function columnsOf(body: Body): number[] {
  return Array.from({ length: body.width }, (_, index) => index);
}

function isAside(name: string | undefined): boolean {
  return isNamed('remark', name) || isNamed('domain', name) || isNamed('label', name);
}

function isPosition(column: string): boolean {
  return /^\d+$/.test(column);
}

function isSameName(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

function endsSentence(row: Row): boolean {
  return row.cells.some((cell) => /\s.*[.!?]$/.test(cellText(cell).slice(-100)));
}

function wordCount(text: string): number {
  return text.split(/\s+/).length;
}
