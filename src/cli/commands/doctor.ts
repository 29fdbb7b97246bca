import type { Command } from 'commander';
import type { RuntimeOptions } from '../../protocol/models';
import { runHere } from '../job';
import { addRuntimeOptions, jsonOption, type JsonOption } from '../options';
import { oneLine, print, printJson, table } from '../output';
import { modelTable } from './models';

export function addDoctor(program: Command): void {
  const command = program.command('doctor').description('say which engine, device and models are in use, and why');
  addRuntimeOptions(command.addOption(jsonOption())).action(doctor);
}

async function doctor(options: RuntimeOptions & JsonOption): Promise<void> {
  const report = await runHere('doctor', {}, options);
  if (options.json) return printJson(report);
  const { platform, node, cacheFolder, engine, device, reasons, models } = report;
  const facts = Object.entries({ Platform: platform, Node: node, Cache: cacheFolder, Engine: engine, Device: device });
  print(...table(facts), ...reasons.map((reason) => `  ${oneLine(reason)}`), '', ...modelTable(models));
}
