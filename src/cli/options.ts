import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEVICES, ENGINES, PRECISIONS } from '../protocol/models';
import type { PairsFile } from '../protocol/pairs';
import { STRENGTHS } from '../protocol/rewriting';

export function integer(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

export function rate(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0, such as 5e-4.');
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function strengthOption(): Option {
  return choice('--strength <strength>', "how much to change; defaults to that of the adapter's own pairs", STRENGTHS);
}

export interface JsonOption {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option('--json', 'print the result as JSON');
}

/** Adds the flags of `RuntimeOptions`, under their own heading. */
export function addRuntimeOptions(command: Command): Command {
  return command
    .optionsGroup('Hardware:')
    .addOption(choice('--device <device>', 'where the models run', DEVICES))
    .addOption(choice('--engine <engine>', 'what runs them', ENGINES))
    .addOption(choice('--precision <precision>', 'the precision of the frozen weights', PRECISIONS))
    .option('--threads <n>', 'processor threads to use', integer(1, 1024))
    .option('--runtime-path <folder>', 'a folder whose node_modules holds TensorFlow, or an ONNX Runtime with CUDA');
}

export interface ColumnOptions {
  sourceColumn?: string;
  targetColumn?: string;
  targetFile?: string;
}

export function addColumnOptions(command: Command): Command {
  return command
    .optionsGroup('Reading pairs:')
    .option('--source-column <column>', 'a header name, or a position counted from 1')
    .option('--target-column <column>', 'a header name, or a position counted from 1')
    .option('--target-file <file>', 'the second of two parallel text files');
}

export function pairsFile(path: string, { sourceColumn, targetColumn, targetFile }: ColumnOptions): PairsFile {
  return { path, sourceColumn, targetColumn, targetPath: targetFile };
}
