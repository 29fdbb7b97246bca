import { basename } from 'node:path';
import { LapaError } from '../../protocol/errors';
import { parseJson } from '../../protocol/json';
import { MAX_JSON_BYTES } from '../limits';
import { namesBothSides } from '../names';
import { type Cell, type Row, SAMPLE_SIZE, type Table } from '../table';
import { bareText } from '../text';
import { type Lines, refuseLarger, sliceLines, topLines } from './lines';

/** A record of the file. Its value is undefined where it is not valid JSON. */
interface Entry {
  line: number;
  value: unknown;
}

type JsonObject = Record<string, unknown>;

export const USE_JSON_LINES = 'Save it as JSON Lines (.jsonl), with one pair a line.';

/** JSON Lines or one JSON document, whichever the content is: both are often saved under the other's extension. */
export function jsonTable(lines: Lines, path: string): Table {
  const top = topLines(lines).filter((line) => line.trim()).slice(0, 3);
  const opensList = /^\s*[[{]\s*$|[[,]\s*$/.test(top[0]?.slice(-100) ?? '');
  const hasRecordLines = top.length > 1 && !opensList && top.some((line) => isContainer(parseJson(line)));
  if (hasRecordLines || top.length === 0) return tableOf(() => lineEntries(lines));
  const entries = documentEntries(lines, path);
  return tableOf(() => entries);
}

function* lineEntries(lines: Lines): Generator<Entry> {
  for (let index = 0; index < lines.length; index++) {
    const text = lines.at(index)!;
    if (text.trim()) yield { line: index + 1, value: parseJson(text) };
  }
}

function documentEntries(lines: Lines, path: string): Entry[] {
  const text = sliceLines(lines, 0, lines.length).join('\n');
  refuseLarger(path, text.length, MAX_JSON_BYTES, USE_JSON_LINES);
  const document = parseDocument(text, path);
  if (Array.isArray(document) && document.some(isContainer)) return located(document, text);
  if (!isObject(document)) return [{ line: 1, value: document }];

  const lists = Object.keys(document).filter((key) => Array.isArray(document[key]) && isContainer(document[key][0]));
  const firstOf = (key: string): JsonObject => (document[key] as JsonObject[])[0];
  const entriesOf = (key: string): Entry[] => located(document[key] as unknown[], text, key);
  if (lists.includes('annotations') && 'caption' in firstOf('annotations')) return byImage(entriesOf('annotations'));
  const ofPairs = lists.filter((key) => namesBothSides(Object.keys(firstOf(key))));
  if (lists.length > 0) return (ofPairs.length > 0 ? ofPairs : lists).flatMap(entriesOf);

  const columns = Object.entries(document).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  if (!namesBothSides(columns.map(([key]) => key))) return [{ line: 1, value: document }];
  if (columns.some(([, values]) => values.length !== columns[0][1].length)) {
    throw new LapaError('bad-file', `The lists in ${basename(path)} differ in length, so they cannot be paired.`);
  }
  return entriesOf(columns[0][0]).map(({ line }, index) => ({
    line,
    value: Object.fromEntries(columns.map(([key, values]) => [key, values[index]])),
  }));
}

function parseDocument(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const offset = /at position (\d+)/.exec(message)?.[1];
    const where = offset ? ` at line ${text.slice(0, Number(offset)).split('\n').length}` : '';
    const cause = message.replace(/ (?:in JSON )?at position.*| is not valid JSON$/s, '').replace(/\s+/g, ' ');
    throw new LapaError('bad-file', `${basename(path)} is not valid JSON${where}: ${cause}`);
  }
}

/** Gives each item its line in `text`, which is valid JSON. The list is the document, or its property `key`. */
function located(items: unknown[], text: string, key?: string): Entry[] {
  const listDepth = key === undefined ? 1 : 2;
  const itemLines: number[] = [];
  let [line, depth, inList, itemIsNext] = [1, 0, key === undefined, false];
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[\n[\]{},]|[^\s"[\]{},:]+/g)) {
    if (token === '\n') {
      line++;
      continue;
    }
    if (itemIsNext) itemLines.push(line);
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    else if (depth === 1 && key !== undefined && token[0] === '"') inList = JSON.parse(token) === key;
    itemIsNext = inList && depth === listDepth && (token === '[' || token === ',');
  }
  return items.map((value, index) => ({ line: itemLines[index], value }));
}

/** In COCO's layout the captions of one image paraphrase each other. The first is taken as the source. */
function byImage(annotations: Entry[]): Entry[] {
  const images = new Map<unknown, { line: number; value: { source: unknown; targets: unknown[] } }>();
  for (const { line, value } of annotations) {
    const { image_id: image, caption } = isObject(value) ? value : ({} as JsonObject);
    if (images.has(image)) images.get(image)!.value.targets.push(caption);
    else images.set(image, { line, value: { source: caption, targets: [] } });
  }
  return [...images.values()];
}

function tableOf(entries: () => Iterable<Entry>): Table {
  const names: string[] = [];
  const columns = new Map<string, number>();
  // `Target`, `target` and `targets` are one column.
  const spelling = (key: string): string => bareText(key).replace(/s$/, '');
  const addColumn = (key: string): void => {
    if (!columns.has(spelling(key))) columns.set(spelling(key), names.push(key) - 1);
  };
  let seen = 0;
  for (const { value } of entries()) {
    if (isObject(value)) Object.keys(value).forEach(addColumn);
    if (++seen === SAMPLE_SIZE) break;
  }
  const hasKeys = names.length > 0;
  addColumn('domain');

  function* rows(): Generator<Row> {
    for (const { line, value } of entries()) {
      if (isObject(value)) {
        const cells = names.map((): Cell => '');
        for (const key in value) {
          const index = columns.get(key) ?? columns.get(spelling(key));
          if (index === undefined) continue;
          cells[index] = cells[index] ? [cells[index], toCell(value[key])].flat() : toCell(value[key]);
        }
        yield cells.some(Boolean) ? { line, cells } : { line, cells, problem: 'the record has no source or target' };
      } else if (Array.isArray(value)) {
        yield { line, cells: value.map(toCell) };
      } else {
        yield { line, cells: [], problem: value === undefined ? 'not valid JSON' : 'not a record' };
      }
    }
  }
  return { names: hasKeys ? names : undefined, rows };
}

function toCell(value: unknown): Cell {
  const text = (item: unknown): string => (typeof item === 'object' || item === undefined ? '' : String(item));
  return Array.isArray(value) ? value.map(text) : text(value);
}

function isContainer(value: unknown): boolean {
  return typeof value === 'object' && value !== null;
}

function isObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}
