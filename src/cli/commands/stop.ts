import type { Command } from 'commander';
import { requestStop } from '../../workspace/runs';
import { here } from '../job';
import { note } from '../output';

export function addStop(program: Command): void {
  program
    .command('stop')
    .description('stop a run that another terminal, window or machine is training')
    .argument('<id>', 'as "lapa runs" lists it')
    .action((id: string) => {
      requestStop(here().workspace, id);
      note(`Run ${id} will save a checkpoint and stop after its current step.`);
    });
}
