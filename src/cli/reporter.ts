import { count, duration, leftOut, plural } from '../protocol/format';
import type { JobEvent } from '../protocol/jobs';
import type { PairsReport } from '../protocol/pairs';
import type { RunEvent } from '../protocol/runs';
import { formatBytes } from '../disk/files';
import { oneLine, shortPath } from './output';
import { Progress } from './progress';

const LISTED_ROWS = 10;

/** Shows a job's events on stderr. */
export class Reporter {
  private totalSteps = 0;

  constructor(private readonly progress = new Progress()) {}

  show(event: JobEvent): void {
    switch (event.type) {
      case 'log':
        if (event.level === 'detail') return;
        return this.say(`${event.level === 'warning' ? 'warning: ' : ''}${oneLine(event.message)}`);
      case 'progress': {
        const { stage, done, total, unit } = event;
        const amounts = [done, total].filter((amount) => amount !== undefined);
        const detail = amounts.map((amount) => (unit ? formatBytes(amount) : count(amount))).join(' of ');
        return this.progress.update(stage, detail, total ? (done ?? 0) / total : undefined);
      }
      case 'pairs':
        return this.say(...describePairs(event.report, LISTED_ROWS));
      case 'run':
        return this.showRun(event.id, event.event);
    }
  }

  say(...lines: string[]): void {
    this.progress.say(...lines);
  }

  end(): void {
    this.progress.clear();
  }

  private showRun(id: string, event: RunEvent): void {
    switch (event.type) {
      case 'started': {
        this.totalSteps = event.totalSteps;
        const steps = `${event.step > 0 ? `from step ${event.step} of ` : ''}up to ${plural(event.totalSteps, 'step')}`;
        const pairs = `${plural(event.trainPairs, 'pair')} to train on and ${event.validPairs} to validate`;
        return this.say(`Run ${id}: ${pairs}, ${steps}, on ${event.device}.`);
      }
      case 'step': {
        const pace = `${event.pairsPerSecond.toFixed(1)} pairs/s, ${duration(event.secondsLeft)} left`;
        const detail = `${event.step}/${this.totalSteps}, loss ${event.loss.toFixed(3)}, ${pace}`;
        return this.progress.update('Step', detail, event.step / this.totalSteps);
      }
      case 'validation': {
        const before = event.lossBefore === undefined ? '' : ` after adapting, ${event.lossBefore.toFixed(3)} before`;
        const best = event.best ? ' (best so far)' : '';
        return this.say(`Step ${event.step}: validation loss ${event.loss.toFixed(3)}${before}${best}`);
      }
    }
  }
}

export function describePairs(report: PairsReport, most = Infinity): string[] {
  const { path, rows, pairs, aligned, dropped, rejected } = report;
  const file = shortPath(path);
  const fromParagraphs = aligned > 0 ? `, ${count(aligned)} of them aligned from paragraphs` : '';
  return [
    `${file}: ${plural(pairs, 'pair')} from ${plural(rows, 'row')}${fromParagraphs}.`,
    ...(leftOut(dropped) ? [`  ${leftOut(dropped)}`] : []),
    ...rejected.slice(0, most).map(({ line, reason }) => `  ${file}:${line}: ${oneLine(reason)}`),
    ...(rejected.length > most ? ['  "lapa pairs" lists more of the rows to mend.'] : []),
  ];
}
