import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { LapaError, messageOf } from '../protocol/errors';
import { parseJson } from '../protocol/json';
import {
  RUN_FORMAT, type RunEvent, type RunKind, type RunStart, runStartSchema, type RunSummary,
} from '../protocol/runs';
import { makeIgnoredFolder, namesIn, writing } from '../disk/files';
import { isLocked, type Lock, tryLock } from '../disk/lock';
import type { Weights } from '../weights/safetensors';
import { type Checkpoint, readCheckpoint, writeCheckpoint } from './checkpoint';
import { appendEvent, findEvent, readEvents } from './runLog';

/** A run that this process holds. It shows as running until it logs its end or is closed. */
export interface Run {
  readonly id: string;
  readonly folder: string;
  readonly kind: RunKind;
  readonly name: string;
  readonly request: object;
  /** A run without one finds its start from its request. */
  readonly start?: RunStart;
  /** The run's own copy of the adapter that it started from. */
  readonly parentPath: string;
  append(event: RunEvent): void;
  /** `state` is stored as JSON. */
  saveCheckpoint(weights: Weights, state: object): Promise<void>;
  loadCheckpoint(): Checkpoint | undefined;
  /** With the copy of the parent: all that only resuming needs. */
  removeCheckpoint(): void;
  /** Whether any process has called `requestStop`. */
  stopRequested(): boolean;
  summary(): RunSummary;
  close(): void;
}

const SETTINGS = 'run.json';
const LOG = 'events.jsonl';
const CHECKPOINT = 'checkpoint.safetensors';
const PARENT = 'parent.safetensors';
const STOP = 'stop';

const settingsSchema = z.object({
  format: z.literal(RUN_FORMAT),
  kind: z.enum(['fine-tune', 'meta-train']),
  name: z.string(),
  created: z.string(),
  request: z.record(z.string(), z.unknown()),
  start: z.optional(runStartSchema),
});

type RunSettings = Pick<Run, 'kind' | 'name' | 'request' | 'start'>;

/** `parentPath` is an adapter file, of which the run keeps a copy. */
export function createRun(workspace: string, { kind, name, request, start }: RunSettings, parentPath?: string): Run {
  const created = new Date().toISOString();
  const id = `${created.slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}-${randomBytes(3).toString('hex')}`;
  const folder = join(runsFolder(workspace), id);
  makeIgnoredFolder(runsFolder(workspace));
  const lock = tryLock(folder)!;
  const path = join(folder, SETTINGS);
  const settings = { format: RUN_FORMAT, kind, name, created, request, start };
  try {
    // Before the settings, whose presence says that the run is whole.
    const copy = join(folder, PARENT);
    if (parentPath) writing(copy, () => writeFileSync(copy, readFileSync(parentPath), { flush: true }));
    writing(path, () => {
      writeFileSync(`${path}.tmp`, `${JSON.stringify(settings, null, 2)}\n`, { flush: true });
      renameSync(`${path}.tmp`, path);
    });
  } catch (error) {
    lock.release();
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  return heldRun(folder, lock);
}

export function reopenRun(workspace: string, id: string): Run {
  const folder = runFolder(workspace, id);
  const lock = tryLock(folder);
  if (!lock) throw new LapaError('run', `Run ${id} is still running.`);
  try {
    const { status, problem } = summarize(folder);
    if (status === 'finished') throw new LapaError('run', `Run ${id} has finished, so there is nothing to resume.`);
    if (status === 'unreadable') throw new LapaError('run', `Run ${id} cannot be resumed. ${problem}`);
    rmSync(join(folder, STOP), { force: true });
    return heldRun(folder, lock);
  } catch (error) {
    lock.release();
    throw error;
  }
}

/** Reads a run without holding it. */
export function readRunSettings(workspace: string, id: string): RunSettings {
  return readSettings(runFolder(workspace, id));
}

/** Newest first. */
export function listRuns(workspace: string): RunSummary[] {
  return namesIn(runsFolder(workspace))
    .map((id) => join(runsFolder(workspace), id))
    .filter(isRun)
    .map(summarize)
    .sort((a, b) => b.created.localeCompare(a.created));
}

/** Pass `nextByte` back in to follow a live run. Throws for a damaged log. */
export function readRunEvents(workspace: string, id: string, fromByte = 0): { events: RunEvent[]; nextByte: number } {
  return readEvents(join(runFolder(workspace, id), LOG), fromByte);
}

/** Asks a run to stop after its current step, whichever window, terminal or machine it runs in. */
export function requestStop(workspace: string, id: string): void {
  const folder = runFolder(workspace, id);
  if (!isLocked(folder)) throw new LapaError('run', `Run ${id} is not running.`);
  writing(folder, () => writeFileSync(join(folder, STOP), ''));
}

export function runsFolder(workspace: string): string {
  return resolve(workspace, '.lapa', 'runs');
}

/** The folder of a run that exists. */
export function runFolder(workspace: string, id: string): string {
  const folder = join(runsFolder(workspace), id);
  if (basename(folder) === id && isRun(folder)) return folder;
  throw new LapaError('run', `There is no run ${id} in ${runsFolder(workspace)}.`);
}

/** A folder with neither file is a run that is being made, or that died before it had anything to lose. */
function isRun(folder: string): boolean {
  return existsSync(join(folder, SETTINGS)) || existsSync(join(folder, LOG));
}

function heldRun(folder: string, lock: Lock): Run {
  const id = basename(folder);
  const { kind, name, request, start } = readSettings(folder);
  const parentPath = join(folder, PARENT);
  const checkpoint = join(folder, CHECKPOINT);
  const requireLock = (): void => {
    if (lock.wasTaken()) throw new LapaError('run', `Run ${id} was deleted, or resumed by another process.`);
  };
  return {
    id, folder, kind, name, request, start, parentPath,
    append: (event) => {
      try {
        requireLock();
        appendEvent(join(folder, LOG), event);
      } catch (error) {
        // What made the run fail, such as a full disk, must not be hidden by the failure to log it.
        if (event.type !== 'failed') throw error;
      }
      if (event.type === 'finished' || event.type === 'stopped' || event.type === 'failed') lock.release();
    },
    saveCheckpoint: async (weights, state) => {
      requireLock();
      await writeCheckpoint(checkpoint, weights, state);
    },
    loadCheckpoint: () => readCheckpoint(checkpoint),
    removeCheckpoint: () => {
      for (const path of [checkpoint, parentPath]) rmSync(path, { force: true });
    },
    stopRequested: () => existsSync(join(folder, STOP)),
    summary: () => summarize(folder),
    close: lock.release,
  };
}

function readSettings(folder: string): z.infer<typeof settingsSchema> {
  const path = join(folder, SETTINGS);
  if (!existsSync(path)) throw new LapaError('run', `${path} is missing.`);
  const stored = parseJson(readFileSync(path, 'utf8')) as { format?: number } | null | undefined;
  if (Number(stored?.format) > RUN_FORMAT) throw new LapaError('run', `${path} was made by a newer version of LAPA.`);
  const { data: settings } = settingsSchema.safeParse(stored);
  if (!settings) throw new LapaError('run', `${path} is damaged.`);
  return settings;
}

function summarize(folder: string): RunSummary {
  const id = basename(folder);
  const changed = statSync(folder, { throwIfNoEntry: false })?.mtime ?? new Date();
  const summary: RunSummary = {
    id, name: id, kind: 'fine-tune', status: 'unreadable', created: changed.toISOString(), step: 0, totalSteps: 0,
  };
  try {
    const { name, kind, created } = readSettings(folder);
    Object.assign(summary, { name, kind, created });
    return { ...summary, ...progressOf(folder) };
  } catch (error) {
    return { ...summary, problem: messageOf(error) };
  }
}

function progressOf(folder: string): Pick<RunSummary, 'status' | 'step' | 'totalSteps' | 'problem'> {
  // The lock is read first: a run logs its end before it lets go, so it never seems interrupted in between.
  const live = isLocked(folder);
  const log = join(folder, LOG);
  const last = findEvent(log, 'end', (event): event is RunEvent => Boolean(event));
  const step = findEvent(log, 'end', (event) => 'step' in event)?.step ?? 0;
  const totalSteps = findEvent(log, 'start', (event) => event.type === 'started')?.totalSteps ?? 0;
  if (last?.type === 'finished') return { status: 'finished', step, totalSteps };
  if (live) return { status: 'running', step, totalSteps };
  if (last?.type === 'failed') return { status: 'failed', step, totalSteps, problem: last.message };
  return { status: last?.type === 'stopped' ? 'stopped' : 'interrupted', step, totalSteps };
}
