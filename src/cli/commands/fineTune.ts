import type { Command } from 'commander';
import type { FineTuneRequest } from '../../protocol/training';
import { addColumnOptions, addRuntimeOptions, integer, pairsFile } from '../options';
import { addTrainingOptions, train, type TrainingOptions, trainingRequest } from '../training';

type Options = TrainingOptions & Pick<FineTuneRequest, 'epochs' | 'batchSize' | 'assess'>;

export function addFineTune(program: Command): void {
  const command = program.command('fine-tune').description('learn a style from a file of pairs').argument('<file>');
  addTrainingOptions(command)
    .optionsGroup('Fine-tuning:')
    .option('--epochs <n>', 'the most passes over the pairs', integer(1))
    .option('--batch-size <n>', 'pairs in one step', integer(1))
    .option('--no-assess', "leave out the sample rewrites, the judge's calibration and the verdict");
  addRuntimeOptions(addColumnOptions(command)).action((file: string, options: Options) => {
    const { epochs, batchSize, assess } = options;
    const request = { ...trainingRequest(options), file: pairsFile(file, options), epochs, batchSize, assess };
    return train('fineTune', request, options);
  });
}
