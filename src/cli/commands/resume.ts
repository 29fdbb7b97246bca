import type { Command } from 'commander';
import type { RuntimeOptions } from '../../protocol/models';
import { addRuntimeOptions, jsonOption, type JsonOption } from '../options';
import { train } from '../training';

export function addResume(program: Command): void {
  const command = program
    .command('resume')
    .description('continue a stopped, interrupted or failed run from its last checkpoint')
    .argument('<id>', 'as "lapa runs" lists it')
    .addOption(jsonOption());
  addRuntimeOptions(command).action((id: string, options: RuntimeOptions & JsonOption) => {
    return train('resume', { id }, options);
  });
}
