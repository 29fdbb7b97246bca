import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { LapaError, messageOf } from '../protocol/errors';
import { systemCode } from '../disk/files';
import { addAdapters } from './commands/adapters';
import { addCollect } from './commands/collect';
import { addCompare } from './commands/compare';
import { addDoctor } from './commands/doctor';
import { addExperiment } from './commands/experiment';
import { addExport } from './commands/export';
import { addFineTune } from './commands/fineTune';
import { addMetaTrain } from './commands/metaTrain';
import { addModels } from './commands/models';
import { addPairs } from './commands/pairs';
import { addParaphrase } from './commands/paraphrase';
import { addResume } from './commands/resume';
import { addRuns } from './commands/runs';
import { addStop } from './commands/stop';
import { note, oneLine } from './output';

const COMMANDS = [
  addParaphrase, addFineTune, addMetaTrain, addCompare, addPairs, addCollect, addExperiment, addExport,
  addAdapters, addRuns, addResume, addStop, addModels, addDoctor,
];

const FAILURE = 1;
const WRONG_CALL = 2;

async function main(): Promise<number> {
  const program = new Command('lapa')
    .description('Paraphrase text in a style learned from a few dozen pairs. The current folder is the workspace.')
    .version(version)
    .exitOverride();
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync();
    return 0;
  } catch (error) {
    // Commander has printed its own message, or the help.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_CALL;
    note(`error: ${oneLine(messageOf(error))}`);
    if (process.env.LAPA_DEBUG) console.error(error);
    return error instanceof LapaError && error.code === 'usage' ? WRONG_CALL : FAILURE;
  }
}

process.stdout.on('error', (error) => {
  // A reader such as `head` has had enough.
  if (systemCode(error) === 'EPIPE') process.exit(0);
  note(`error: Cannot write the output: ${error.message}`);
  process.exit(FAILURE);
});
// A run whose terminal has closed still has its checkpoint to write.
process.stderr.on('error', () => undefined);

void main().then((code) => {
  // An engine's threads can keep the process alive, so it is ended once the output has drained.
  process.stdout.write('', (error) => error || process.stderr.write('', () => process.exit(code)));
});
