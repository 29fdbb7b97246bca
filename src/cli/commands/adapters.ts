import type { Command } from 'commander';
import { importAdapter, listAdapters, renameAdapter, restoreAdapter } from '../../workspace/adapters';
import { here } from '../job';
import { jsonOption, type JsonOption } from '../options';
import { note, oneLine, print, printJson, shortPath, table } from '../output';

export function addAdapters(program: Command): void {
  const adapters = program.command('adapters').description('list, rename, import or restore adapters');
  adapters
    .command('list', { isDefault: true })
    .description("list the workspace's adapters and the shipped ones")
    .addOption(jsonOption())
    .action(list);
  adapters
    .command('rename <name> <new-name>')
    .description('rename an adapter of the workspace')
    .action(async (name: string, newName: string) => print(shortPath(await renameAdapter(here(), name, newName))));
  adapters
    .command('import <file>')
    .description('check an adapter file and copy it into the workspace')
    .option('--name <name>', "defaults to the file's name")
    .action(async (file: string, { name }: { name?: string }) => {
      print(shortPath((await importAdapter(here(), file, name)).path));
    });
  adapters
    .command('restore <name>')
    .description('swap an adapter with the one that it replaced')
    .action(async (name: string) => {
      const { path, metadata } = await restoreAdapter(here(), name);
      print(`${shortPath(path)} is now the version of ${oneLine(metadata.created)}.`);
    });
}

function list({ json }: JsonOption): void {
  const entries = listAdapters(here());
  if (json) return printJson(entries);
  const rows = entries.flatMap(({ name, origin, metadata }) => {
    if (!metadata) return [];
    const { backbone, method, parent, data, scores, created } = metadata;
    const numbers = [data.pairs.toLocaleString('en'), scores.loss?.toFixed(3) ?? '', scores.ibleu?.toFixed(1) ?? ''];
    return [[name, origin, backbone.name, method, parent ?? '', ...numbers, created.slice(0, 10)]];
  });
  print(...table([['Adapter', 'Origin', 'Backbone', 'Method', 'From', 'Pairs', 'Loss', 'iBLEU', 'Made'], ...rows]));
  note(...entries.flatMap(({ problem }) => (problem ? `warning: ${oneLine(problem)}` : [])));
}
