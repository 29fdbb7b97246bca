// A run's log: one event a line, only ever appended. A last line with no line break is a write in progress, or torn.
import { appendFileSync, truncateSync } from 'node:fs';
import { LapaError } from '../protocol/errors';
import { parseJson } from '../protocol/json';
import { type RunEvent, runEventSchema } from '../protocol/runs';
import { diskError, fileSize, readRange, writing } from '../disk/files';

const BLOCK_BYTES = 16 * 1024;
const LINE_BREAK = 0x0a;

export function appendEvent(path: string, event: RunEvent): void {
  // JSON would turn such a number into null, and the log could not be read back.
  const line = JSON.stringify(event, (key, value: unknown) => {
    if (typeof value !== 'number' || Number.isFinite(value)) return value;
    throw new LapaError('diverged', `Training diverged: its ${key} became ${value}. Try a lower learning rate.`);
  });
  dropTornLine(path);
  try {
    appendFileSync(path, `${line}\n`);
  } catch (error) {
    throw diskError(error, 'write', path);
  }
}

export function readEvents(path: string, fromByte: number): { events: RunEvent[]; nextByte: number } {
  const { lines, end } = wholeLines(path, fromByte, fileSize(path));
  return { events: lines.map((line) => parseEvent(path, line)), nextByte: end };
}

/** The first event that passes `test`, from one end of the log. It reads little more than it must. */
export function findEvent<Found extends RunEvent>(
  path: string,
  from: 'start' | 'end',
  test: (event: RunEvent) => event is Found,
): Found | undefined {
  const size = fileSize(path);
  for (let span = BLOCK_BYTES; ; span *= 8) {
    const start = from === 'start' ? 0 : Math.max(0, size - span);
    const { lines } = wholeLines(path, start, Math.min(size, start + span));
    // Away from the start of the file, the first line is only the end of one.
    for (const line of from === 'start' ? lines : lines.slice(start > 0 ? 1 : 0).reverse()) {
      const event = parseEvent(path, line);
      if (test(event)) return event;
    }
    if (span >= size) return undefined;
  }
}

function wholeLines(path: string, start: number, end: number): { lines: string[]; end: number } {
  if (end <= start) return { lines: [], end: start };
  const bytes = readRange(path, start, end - start);
  const length = bytes.lastIndexOf(LINE_BREAK) + 1;
  return { lines: bytes.toString('utf8', 0, length).split('\n').slice(0, -1), end: start + length };
}

function dropTornLine(path: string): void {
  const size = fileSize(path);
  if (size === 0 || readRange(path, size - 1, 1)[0] === LINE_BREAK) return;
  writing(path, () => truncateSync(path, readRange(path, 0, size).lastIndexOf(LINE_BREAK) + 1));
}

function parseEvent(path: string, line: string): RunEvent {
  const { data: event } = runEventSchema.safeParse(parseJson(line));
  if (!event) throw new LapaError('run', `The log ${path} is damaged: it has a line that is not an event.`);
  return event;
}
