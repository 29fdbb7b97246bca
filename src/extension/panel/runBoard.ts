import { sep } from 'node:path';
import { moment } from '../../panel/format';
import { messageOf } from '../../protocol/errors';
import type { DrawnRun } from '../../protocol/panel';
import { RUN_COLORS } from '../../protocol/runColors';
import type { RunSummary } from '../../protocol/runs';
import { listRuns, readRunEvents } from '../../workspace/runs';
import { RunHistory } from './runHistory';

export interface ListedRun extends RunSummary {
  workspace: string;
}

/** The runs on disk, whichever process writes them, and which of them are drawn. */
export class RunBoard {
  runs: ListedRun[] = [];
  private readonly logs = new Map<string, { history: RunHistory; nextByte: number }>();
  /** Runs whose summary is sound, but whose log failed when it was read in full. */
  private readonly damaged = new Map<string, string>();

  constructor(
    public shownId?: string,
    public overlays: string[] = [],
  ) {}

  get shown(): ListedRun | undefined {
    return this.runs.find(({ id }) => id === this.shownId);
  }

  show(id: string): void {
    // Choosing an overlaid run swaps the two, so that the same curves stay on the chart.
    const previous = this.shownId;
    this.overlays = this.overlays.map((other) => (other === id && previous ? previous : other));
    this.shownId = id;
  }

  overlay(id: string, on: boolean): void {
    this.overlays = [...this.overlays.filter((other) => other !== id), ...(on ? [id] : [])];
  }

  /** Lists the runs, and reads what is new in the logs of those drawn. */
  refresh(workspaces: string[]): void {
    const known = new Set(this.runs.map(({ id }) => id));
    this.runs = workspaces
      .flatMap((workspace) => listRuns(workspace).map((run) => ({ ...run, workspace })))
      .sort((a, b) => b.created.localeCompare(a.created));
    const begun = this.runs.find(({ id, status }) => status === 'running' && !known.has(id));
    if (begun && known.size > 0 && this.shown?.status !== 'running') this.shownId = begun.id;
    do this.chooseReadable();
    while (!this.drawnRuns().every((run) => this.follow(run)));
    for (const id of this.logs.keys()) if (id !== this.shownId && !this.overlays.includes(id)) this.logs.delete(id);
  }

  /** Only a drawn run has one. */
  history(id: string): RunHistory {
    return this.logs.get(id)?.history ?? new RunHistory();
  }

  drawing(): DrawnRun[] {
    const runs = this.drawnRuns();
    return runs.map(({ id, name, created }) => {
      const namesakes = runs.filter((other) => other.id !== id && other.name === name);
      const sameMinute = namesakes.some((other) => moment(other.created) === moment(created));
      const label = namesakes.length === 0 ? name : `${name} (${sameMinute ? id : moment(created)})`;
      return { id, label, ...this.history(id).drawing() };
    });
  }

  private drawnRuns(): ListedRun[] {
    return [this.shownId, ...this.overlays].flatMap((id) => this.runs.find((run) => run.id === id) ?? []);
  }

  private chooseReadable(): void {
    for (const run of this.runs) {
      if (this.damaged.has(run.id)) run.status = 'unreadable';
      run.problem = (this.damaged.get(run.id) ?? run.problem)?.replaceAll(run.workspace + sep, '');
    }
    const readable = this.runs.filter(({ status }) => status !== 'unreadable').map(({ id }) => id);
    if (!readable.includes(this.shownId ?? '')) this.shownId = readable[0];
    this.overlays = this.overlays
      .filter((id) => id !== this.shownId && readable.includes(id))
      .slice(0, RUN_COLORS.length - 1);
  }

  /** False if the log turns out to be damaged. */
  private follow({ id, workspace }: ListedRun): boolean {
    const { history, nextByte: fromByte } = this.logs.get(id) ?? { history: new RunHistory(), nextByte: 0 };
    try {
      const { events, nextByte } = readRunEvents(workspace, id, fromByte);
      for (const event of events) history.add(event);
      this.logs.set(id, { history, nextByte });
      return true;
    } catch (error) {
      this.damaged.set(id, messageOf(error));
      return false;
    }
  }
}
