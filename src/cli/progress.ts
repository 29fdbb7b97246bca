import { oneLine } from './output';

const BAR_WIDTH = 20;
const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 15_000;

type Stream = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/** One line that is redrawn on a terminal. Elsewhere, such as in a scheduler's log, a plain line now and then. */
export class Progress {
  private readonly live: boolean;
  private drawn = '';
  private stage?: string;
  private lastUpdate = Date.now();

  constructor(private readonly stream: Stream = process.stderr) {
    this.live = stream.isTTY && process.env.TERM !== 'dumb';
  }

  update(stage: string, detail: string, share?: number): void {
    const waited = Date.now() - this.lastUpdate;
    if (this.live ? stage === this.stage && waited < TERMINAL_INTERVAL_MS : waited < LOG_INTERVAL_MS) return;
    this.stage = stage;
    this.lastUpdate = Date.now();
    const text = oneLine(detail ? `${stage}: ${detail}` : stage);
    if (!this.live) return void this.stream.write(`${text}\n`);
    const bar = share === undefined ? '' : `${'█'.repeat(Math.min(1, share) * BAR_WIDTH).padEnd(BAR_WIDTH, '░')} `;
    // A line that wraps could not be erased.
    this.draw((bar + text).slice(0, (this.stream.columns || 80) - 1));
  }

  /** Writes lines that stay, above the bar. */
  say(...lines: string[]): void {
    const { drawn } = this;
    this.clear();
    this.stream.write(lines.map((line) => `${line}\n`).join(''));
    if (drawn) this.draw(drawn);
  }

  clear(): void {
    if (this.drawn) this.draw('');
  }

  private draw(line: string): void {
    this.drawn = line;
    this.stream.write(`\r${line}\x1b[K`);
  }
}
