import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { LapaError } from '../../protocol/errors';
import { diskError } from '../../weights/files';
import { MAX_FILE_BYTES, MAX_LINES, MEGABYTE } from '../limits';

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
    refuseLarger(path, info.size, limit, advice);
    return await readFile(path);
  } catch (error) {
    throw diskError(error, 'read', path);
  }
}

/** Each line is decoded alone: in one string, a single curly quote would double the memory of the whole file. */
export async function readLines(path: string, limit = MAX_FILE_BYTES, advice = 'Use a part of it.'): Promise<string[]> {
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
  return ends.map((end, index) => {
    const start = index === 0 ? 0 : ends[index - 1] + 1;
    try {
      return decoder.decode(bytes.subarray(start, end > start && bytes[end - 1] === 0x0d ? end - 1 : end));
    } catch {
      const fix = 'Save it as UTF-8 (in Excel, "CSV UTF-8" or .xlsx).';
      throw new LapaError('bad-file', `${basename(path)} is not UTF-8 text at line ${index + 1}. ${fix}`);
    }
  });
}
