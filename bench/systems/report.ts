import { cpus, totalmem } from 'node:os';

/** Cells by their column's heading. */
export type Row = Record<string, string>;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function timing(seconds: number): string {
  return seconds < 1 ? `${Math.round(1000 * seconds)} ms` : `${seconds.toPrecision(3)} s`;
}

export function memory(bytes: number | null): string {
  return bytes === null ? '' : `${(bytes / 1e9).toFixed(2)} GB`;
}

export function printMachine(threads: number): void {
  const system = `${process.platform}-${process.arch}, Node ${process.versions.node}`;
  console.log(`${cpus()[0].model.trim()}, threads: ${threads}, memory: ${memory(totalmem())}, ${system}.\n`);
}

export function printTable(title: string, rows: Row[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => row[column] ?? ''))];
  console.log(`### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('')}`);
}
