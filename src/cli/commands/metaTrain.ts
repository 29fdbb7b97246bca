import type { Command } from 'commander';
import { LapaError } from '../../protocol/errors';
import type { MetaTrainRequest } from '../../protocol/training';
import { addColumnOptions, addRuntimeOptions, choice, integer, pairsFile, rate } from '../options';
import { addTrainingOptions, train, type TrainingOptions, trainingRequest } from '../training';

type Method = 'order' | 'tasks' | 'shots' | 'innerSteps' | 'innerBatchSize' | 'innerOptimizer' | 'steps' | 'taskForm';

interface Options extends TrainingOptions, Pick<MetaTrainRequest, Method> {
  innerLr?: number;
}

export function addMetaTrain(program: Command): void {
  const command = program
    .command('meta-train')
    .description('learn a start from which new styles are learned with few pairs')
    .argument('<file...>');
  addTrainingOptions(command)
    .optionsGroup('Meta-training:')
    .option('--steps <n>', 'meta-steps', integer(1))
    .option('--order <1|2>', 'first-order or exact second-order gradients', integer(1, 2))
    .option('--tasks <n>', 'tasks in one meta-step', integer(1))
    .option('--shots <n>', 'pairs in a support set, and in a query set', integer(1))
    .option('--inner-steps <n>', 'steps of adaptation to each task', integer(1))
    .option('--inner-batch-size <n>', 'support pairs in each of them; defaults to all', integer(1))
    .option('--inner-lr <rate>', 'their learning rate', rate)
    .addOption(choice('--inner-optimizer <name>', 'their optimizer; adamw needs first order', ['sgd', 'adamw']))
    .addOption(choice('--task-form <form>', 'a task is one file or domain, or a random draw', ['domain', 'random']));
  addRuntimeOptions(addColumnOptions(command)).action(metaTrain);
}

function metaTrain(paths: string[], options: Options): Promise<void> {
  if (options.targetFile && paths.length > 1) throw new LapaError('usage', '--target-file goes with only one file.');
  const { order, tasks, shots, innerSteps, innerBatchSize, innerLr, innerOptimizer, steps, taskForm } = options;
  const files = paths.map((path) => pairsFile(path, options));
  const inner = { innerSteps, innerBatchSize, innerLearningRate: innerLr, innerOptimizer };
  const method = { order, tasks, shots, steps, taskForm, ...inner };
  return train('metaTrain', { ...trainingRequest(options), files, ...method }, options);
}
