import { existsSync, renameSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { AdapterEntry, AdapterMetadata } from '../protocol/adapters';
import { LapaError, messageOf } from '../protocol/errors';
import { namesIn, writeAtomically, writing } from '../disk/files';
import { tryLock, withLock } from '../disk/lock';
import type { Weights } from '../weights/safetensors';
import { encodeAdapter, readAdapterMetadata, readAdapterWeights } from './adapterFile';
import { contentOf, moveHistory, previousVersions, replaceKeepingHistory } from './adapterHistory';
import { adapterNameProblem } from './adapterName';

export interface Where {
  workspace: string;
  resources: string;
}

export type FoundAdapter = AdapterEntry & { metadata: AdapterMetadata };

type Location = Pick<AdapterEntry, 'name' | 'path' | 'origin'>;

const EXTENSION = '.safetensors';

/** The workspace's adapters, then the shipped ones whose names they have not taken. */
export function listAdapters(where: Where): AdapterEntry[] {
  return locations(where).map((location) => {
    try {
      return withMetadata(location);
    } catch (error) {
      return { ...location, problem: messageOf(error) };
    }
  });
}

export function findAdapter(where: Where, nameOrPath: string): FoundAdapter {
  return withMetadata(locate(where, nameOrPath));
}

/** A shipped adapter, even if one of the workspace has taken its name. */
export function findShipped({ resources }: Pick<Where, 'resources'>, name: string): FoundAdapter | undefined {
  const found = shippedLocations(resources).find((location) => location.name === name);
  return found && withMetadata(found);
}

/** Whether a name or a path, as a setting or a flag gives it, means this adapter. */
export function refersTo(where: Where, nameOrPath: string, { name, path }: { name?: string; path: string }): boolean {
  return (name !== undefined && sameName(name, nameOrPath)) || resolve(where.workspace, nameOrPath) === path;
}

/** Where the workspace keeps an adapter of that name. It refuses a name that is not valid. */
export function adapterPath(where: Pick<Where, 'workspace'>, name: string): string {
  const problem = adapterNameProblem(name);
  if (problem) throw new LapaError('usage', problem);
  return join(adaptersFolder(where.workspace), name + EXTENSION);
}

export function adaptersFolder(workspace: string): string {
  return resolve(workspace, '.lapa', 'adapters');
}

/** Refuses, before any training, a path at which `saveAdapter` would fail or would replace some other file. */
export function checkDestination(path: string): void {
  if (!path.endsWith(EXTENSION)) throw new LapaError('usage', `An adapter's file must end in ${EXTENSION}: ${path}`);
  // Taking the folder's lock is the first write that a save makes.
  tryLock(dirname(path))?.release();
}

/** Atomic. An adapter that it replaces can be brought back with `restoreAdapter`. */
export async function saveAdapter(path: string, weights: Weights, metadata: AdapterMetadata): Promise<void> {
  await replaceKeepingHistory(path, encodeAdapter(weights, metadata));
}

/** Swaps an adapter with the one that it replaced, so restoring twice changes nothing. */
export async function restoreAdapter(where: Where, name: string): Promise<FoundAdapter> {
  const path = adapterPath(where, name);
  const [previous] = previousVersions(path);
  if (!previous) throw new LapaError('adapter', `There is no earlier version of "${name}".`);
  readAdapterMetadata(previous);
  await replaceKeepingHistory(path, contentOf(previous));
  return findAdapter(where, name);
}

/** Returns the new path. It never replaces another adapter. */
export async function renameAdapter(where: Where, name: string, newName: string): Promise<string> {
  const { path, origin } = locate(where, name);
  if (origin !== 'workspace') throw new LapaError('adapter', `Only the workspace's adapters can be renamed.`);
  const newPath = adapterPath(where, newName);
  await withLock(dirname(path), async () => {
    refuseTakenName(where, newName, path);
    writing(newPath, () => {
      renameSync(path, newPath);
      moveHistory(path, newPath);
    });
  });
  return newPath;
}

/** Checks a file and copies it into the workspace. It never replaces another adapter. */
export async function importAdapter(where: Where, file: string, name = nameOf(file)): Promise<FoundAdapter> {
  const source = resolve(where.workspace, file);
  readAdapterWeights(source);
  const path = adapterPath(where, name);
  await withLock(dirname(path), async () => {
    refuseTakenName(where, name);
    await writeAtomically(path, contentOf(source));
  });
  return findAdapter(where, name);
}

/** Names that differ only in case are one file on Windows and macOS. */
function refuseTakenName(where: Where, name: string, ownPath?: string): void {
  const taken = locationsIn(adaptersFolder(where.workspace), 'workspace')
    .find((other) => other.path !== ownPath && sameName(other.name.toLowerCase(), name.toLowerCase()));
  if (taken) throw new LapaError('adapter', `The workspace already has an adapter named "${taken.name}".`);
}

function locate(where: Where, nameOrPath: string): Location {
  const known = locations(where);
  const path = resolve(where.workspace, nameOrPath);
  const found = known.find((location) => refersTo(where, nameOrPath, location));
  if (found) return found;
  if (nameOrPath.endsWith(EXTENSION) || /[\\/]/.test(nameOrPath) || (/\.\w+$/.test(nameOrPath) && existsSync(path))) {
    return { name: nameOf(path), path, origin: 'file' };
  }
  const choices = known.length > 0 ? ` Choose from: ${known.map(({ name }) => name).join(', ')}.` : '';
  throw new LapaError('adapter', `There is no adapter named "${nameOrPath}".${choices}`);
}

function locations({ workspace, resources }: Where): Location[] {
  const own = locationsIn(adaptersFolder(workspace), 'workspace');
  const shipped = shippedLocations(resources);
  return [...own, ...shipped.filter(({ name }) => !own.some((other) => other.name === name))];
}

function shippedLocations(resources: string): Location[] {
  return locationsIn(resolve(resources, 'adapters'), 'shipped');
}

function locationsIn(folder: string, origin: Location['origin']): Location[] {
  return namesIn(folder)
    .filter((file) => file.endsWith(EXTENSION) && !file.startsWith('.'))
    .map((file) => ({ name: nameOf(file), path: join(folder, file), origin }));
}

function withMetadata(location: Location): FoundAdapter {
  return { ...location, metadata: readAdapterMetadata(location.path) };
}

function nameOf(path: string): string {
  return basename(path, EXTENSION);
}

/** macOS may store an accented name in decomposed form. */
function sameName(a: string, b: string): boolean {
  return a.normalize() === b.normalize();
}
