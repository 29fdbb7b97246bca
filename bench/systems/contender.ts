import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Reply {
  /** Measured inside the process. */
  seconds: number;
  /** The most resident memory since the process began. Python on Windows gives none. */
  peakBytes: number | null;
  device?: string;
  loss?: number;
  length?: number;
  [other: string]: unknown;
}

const running = new Set<Contender>();

/** A system under test, in a process of its own. Calls and replies are lines of JSON. */
export class Contender {
  device = '';
  private readonly child;
  private readonly closed;
  private readonly replies;

  private constructor(readonly name: string, command: string, args: string[]) {
    const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1', HF_HUB_DISABLE_PROGRESS_BARS: '1' };
    this.child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    running.add(this);
    this.closed = once(this.child, 'close').finally(() => running.delete(this));
    this.replies = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  /** The suite's own bundle must export `serve`. */
  static lapa(name = 'LAPA'): Contender {
    return new Contender(name, process.execPath, ['-e', 'require(process.argv[1]).serve()', __filename]);
  }

  static peer(name: 'PyTorch' | 'CTranslate2', python: string): Contender {
    return new Contender(name, python, ['bench/peers/peer.py', name]);
  }

  async open(request: object): Promise<this> {
    this.device = (await this.call('open', request)).device!;
    return this;
  }

  async call(method: string, request: object): Promise<Reply> {
    this.child.stdin.write(`${JSON.stringify({ method, request })}\n`);
    const { value, done } = await this.replies.next();
    if (done) throw new Error(`${this.name} ended during ${method}.`);
    return JSON.parse(value);
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await this.closed;
  }
}

/** Long enough for a thread pool to stop spinning before the next system's turn. */
const PAUSE_MS = 250;

/** Each request goes to every contender in turn, and the first to go rotates. Returns each contender's replies. */
export async function interleave(contenders: Contender[], method: string, requests: object[]): Promise<Reply[][]> {
  const replies: Reply[][] = contenders.map(() => []);
  for (const [round, request] of requests.entries()) {
    for (let turn = 0; turn < contenders.length; turn++) {
      const index = (round + turn) % contenders.length;
      await sleep(PAUSE_MS);
      replies[index].push(await contenders[index].call(method, request));
    }
  }
  return replies;
}

export async function closeAll(): Promise<void> {
  await Promise.all([...running].map((contender) => contender.close()));
}
