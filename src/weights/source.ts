import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { LapaError } from '../protocol/errors';
import { fileSize } from '../disk/files';
import type { HubFile } from './pinned';

/** Where one model's files come from. */
export interface Source {
  /** For messages. */
  label: string;
  /** The file from `start` on, or from 0 where the source cannot resume. */
  open(commit: string, file: HubFile, start: number): Promise<{ start: number; chunks: AsyncIterable<Uint8Array> }>;
}

/** A refusal or a wrong answer, which asking again would not mend. */
export function downloadError(name: string, cause: string): LapaError {
  return new LapaError('download', `Cannot download ${name}: ${cause}.`);
}

/** A folder that stands in for the hub holds each model's files under `OWNER/NAME`. */
export function folderSource(name: string, standIn: string): Source {
  return {
    label: standIn,
    open: async (_commit, file, start) => {
      const path = join(standIn, name, file.name);
      if (!existsSync(path)) throw downloadError(name, `HF_ENDPOINT names a folder, and ${path} does not exist`);
      const size = fileSize(path);
      if (size !== file.bytes) throw downloadError(name, `${path} has ${size} bytes, not ${file.bytes}`);
      return { start, chunks: createReadStream(path, { start, highWaterMark: 2 ** 20 }) };
    },
  };
}
