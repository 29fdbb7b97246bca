import type { Command } from 'commander';
import { DEFAULT_BACKBONE, JUDGE_MODEL, type ModelStatus } from '../../protocol/models';
import { formatBytes } from '../../disk/files';
import { PINNED_MODELS } from '../../weights/pinned';
import { runHere } from '../job';
import { jsonOption, type JsonOption } from '../options';
import { print, printJson, table } from '../output';

export function addModels(program: Command): void {
  const models = program.command('models').description('list, install or remove the pretrained models');
  models
    .command('list [model...]', { isDefault: true })
    .description('say which models are installed; defaults to the pinned ones')
    .addOption(jsonOption())
    .action(statusAction('modelStatus', [...PINNED_MODELS.keys()]));
  models
    .command('install [model...]')
    .description('download models now; defaults to the two that paraphrasing needs')
    .addOption(jsonOption())
    .action(statusAction('installModels', [DEFAULT_BACKBONE, JUDGE_MODEL]));
  models
    .command('remove')
    .description("remove what LAPA downloaded or prepared, and leave other tools' files in the cache")
    .addOption(jsonOption())
    .action(remove);
}

type Action = (names: string[], options: JsonOption) => Promise<void>;

function statusAction(job: 'modelStatus' | 'installModels', defaults: string[]): Action {
  return async (names, { json }) => {
    const models = (names.length > 0 ? names : defaults).map((name) => ({ name }));
    const statuses = await runHere(job, { models });
    if (json) printJson(statuses);
    else print(...modelTable(statuses));
  };
}

async function remove({ json }: JsonOption): Promise<void> {
  const result = await runHere('removeModels', {});
  if (json) printJson(result);
  else print(result.freedBytes > 0 ? `Freed ${formatBytes(result.freedBytes)}.` : 'LAPA has no files in the cache.');
}

export function modelTable(statuses: ModelStatus[]): string[] {
  const rows = statuses.map(({ name, installed, bytesToDownload }) => {
    const size = bytesToDownload ? ` (${formatBytes(bytesToDownload)} to download)` : '';
    return [name, installed ? 'installed' : `not installed${size}`];
  });
  return table([['Model', 'Status'], ...rows]);
}
