import { isAbsolute, relative } from 'node:path';

/** Results go to stdout. */
export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Everything else goes to stderr. */
export function note(...lines: string[]): void {
  process.stderr.write(lines.map((line) => `${line}\n`).join(''));
}

/** Names and messages may come from a file, and must not break a line or steer the terminal. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').trim();
}

/** The first row is the header. Columns of numbers are aligned to the right. */
export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const columns = cells[0].map((_, index) => ({
    width: Math.max(...cells.map((row) => row[index].length)),
    numeric: cells.slice(1).every((row) => /^(-?[\d,.]*%?)$/.test(row[index])),
  }));
  return cells.map((row) =>
    columns.map(({ width, numeric }, index) => row[index][numeric ? 'padStart' : 'padEnd'](width)).join('  ').trimEnd(),
  );
}

/** Relative where the path is inside the current folder. */
export function shortPath(path: string): string {
  const inside = relative('.', path);
  return oneLine(inside.startsWith('..') || isAbsolute(inside) ? path : inside);
}

/** A word as it can be pasted into a shell. */
export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${oneLine(word).replaceAll("'", "'\\''")}'`;
}
