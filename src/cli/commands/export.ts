import type { Command } from 'commander';
import { formatBytes } from '../../disk/files';
import { runHere } from '../job';
import { jsonOption, type JsonOption } from '../options';
import { print, printJson, shortPath, table } from '../output';

export function addExport(program: Command): void {
  program
    .command('export')
    .description('write an adapter and its backbone as a model folder for Transformers.js')
    .argument('<adapter>', 'a name or a path')
    .requiredOption('--out <folder>', 'a new or empty folder, or an earlier export')
    .addOption(jsonOption())
    .action(async (adapter: string, { out, json }: { out: string } & JsonOption) => {
      const result = await runHere('export', { adapter, out });
      if (json) return printJson(result);
      const files = table([['File', 'Size'], ...result.files.map(({ name, bytes }) => [name, formatBytes(bytes)])]);
      print(...files, '', `Saved in ${shortPath(result.folder)}. Its README.md shows how to load it.`);
    });
}
