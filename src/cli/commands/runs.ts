import type { Command } from 'commander';
import { listRuns } from '../../workspace/runs';
import { here } from '../job';
import { jsonOption, type JsonOption } from '../options';
import { note, print, printJson, table } from '../output';

export function addRuns(program: Command): void {
  program.command('runs').description('list the training runs, newest first').addOption(jsonOption()).action(list);
}

function list({ json }: JsonOption): void {
  const runs = listRuns(here().workspace);
  if (json) return printJson(runs);
  if (runs.length === 0) return note('No runs yet. Start one with: lapa fine-tune FILE --name NAME');
  const rows = runs.map(({ id, name, kind, step, totalSteps, status, problem }) => [
    id, name, kind, `${step}/${totalSteps}`, problem ? `${status}: ${problem}` : status,
  ]);
  print(...table([['Run', 'Adapter', 'Kind', 'Step', 'Status'], ...rows]));
}
