import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { LapaError } from '../../protocol/errors';
import { diskError } from '../../disk/files';
import { MAX_FILE_BYTES, MAX_LINES, MEGABYTE } from '../limits';
import { SAMPLE_SIZE } from '../table';

/** The lines of a text, without their line breaks. */
export interface Lines {
  length: number;
  at: (index: number) => string | undefined;
}

export function sliceLines(lines: Lines, start: number, end: number): string[] {
  return Array.from({ length: Math.min(end, lines.length) - start }, (_, offset) => lines.at(start + offset)!);
}

/** The lines that decide a file's format, from the first that is not blank. */
export function topLines(lines: Lines): string[] {
  let first = 0;
  while (first < lines.length && !lines.at(first)!.trim()) first++;
  return sliceLines(lines, first, first + SAMPLE_SIZE);
}

export function refuseLarger(path: string, bytes: number, limit: number, advice: string): void {
  if (bytes <= limit) return;
  const sizes = `${Math.ceil(bytes / MEGABYTE)} MB, over the limit of ${limit / MEGABYTE} MB`;
  throw new LapaError('limit', `${basename(path)} is ${sizes}. ${advice}`);
}

/** Refuses a file over the limit before reading any of it. */
export async function readBytes(path: string, limit: number, advice: string): Promise<Buffer> {
  try {
    const info = await stat(path);
    if (info.isDirectory()) throw new LapaError('bad-file', `${path} is a folder, not a file of pairs.`);
    if (info.isFile() && info.size === 0) {
      throw new LapaError('no-pairs', `${basename(path)} has no pairs: it is empty.`);
    }
    refuseLarger(path, info.size, limit, advice);
    return await readFile(path);
  } catch (error) {
    throw diskError(error, 'read', path);
  }
}

/** A line is decoded when it is asked for: as one string, a file with a single curly quote takes twice its size. */
export async function readLines(path: string, limit = MAX_FILE_BYTES, advice = 'Use a part of it.'): Promise<Lines> {
  const bytes = await readBytes(path, limit, advice);
  const lineBreak = bytes.includes('\n') ? 0x0a : 0x0d;
  const ends: number[] = [];
  for (let start = 0; start < bytes.length; start = ends.at(-1)! + 1) {
    const end = bytes.indexOf(lineBreak, start);
    if (ends.push(end < 0 ? bytes.length : end) > MAX_LINES) {
      const most = MAX_LINES.toLocaleString('en');
      throw new LapaError('limit', `${basename(path)} has more than ${most} lines. Use a part of it.`);
    }
  }
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const at = (index: number): string | undefined => {
    if (index >= ends.length) return undefined;
    const [start, end] = [index === 0 ? 0 : ends[index - 1] + 1, ends[index]];
    try {
      return decoder.decode(bytes.subarray(start, end > start && bytes[end - 1] === 0x0d ? end - 1 : end));
    } catch {
      const fix = 'Save it as UTF-8 (in Excel, "CSV UTF-8" or .xlsx).';
      throw new LapaError('bad-file', `${basename(path)} is not UTF-8 text at line ${index + 1}. ${fix}`);
    }
  };
  return { length: ends.length, at };
}
